-- Each link once, as it is written.
select distinct link
from written_links
where link is not null
