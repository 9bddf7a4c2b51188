"""A referee's checks of one topic's answer: power, sensitivity, placebos and the fit."""
