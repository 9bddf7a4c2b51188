# For `dagster dev`. TAGSPREAD_STUDY names the study's folder, which is `demo` by default.
load_from:
  - python_module:
      module_name: tagspread.dagster_project.definitions
      location_name: tagspread
