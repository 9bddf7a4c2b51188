-- One row per labelled window, with no label or probabilities where the data cannot tell.
select
    user_id,
    topic,
    if(undetermined, 'undetermined', mechanism) as mechanism,
    if(undetermined, null, p_simple) as p_simple,
    if(undetermined, null, p_complex) as p_complex,
    if(undetermined, null, p_spontaneous) as p_spontaneous,
    if(undetermined, null, certainty) as certainty
from forest_labels
