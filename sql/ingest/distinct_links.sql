-- Each link once, as it is written. Left out are those that were cut short, and the link to itself
-- that Twitter adds to a long post.
select distinct link
from written_links
where not ends_with(link, '…') and not contains(link, '/i/web/status/')
