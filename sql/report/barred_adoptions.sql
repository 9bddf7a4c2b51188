-- One row per fresh adoption within its topic's span, with the number of the bar that holds it.
select
    drawn_adoptions.*,  -- noqa: AM04
    (epoch_ms(drawn_adoptions.adopted_at) - spans.opens) // spans.width as bar
from drawn_adoptions
inner join spans on drawn_adoptions.place = spans.place
where
    drawn_adoptions.is_fresh
    and epoch_ms(drawn_adoptions.adopted_at) between spans.opens and spans.closes - 1
