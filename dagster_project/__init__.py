"""The Dagster definitions of a study: its resource, jobs, schedule and sensor."""
