-- The hash of each post id that occurs more than once. Hashes take far less memory than ids.
select hash(post_id) as id_hash
from post_copies
group by all
having count(*) > 1
