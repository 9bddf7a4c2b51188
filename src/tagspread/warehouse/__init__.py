"""How a study is stored: immutable Parquet files behind a catalogue of views."""
