"""The evaluation in Wang, Wang, Ye, Pei and Li (2020), on histories regenerated from any graph."""
