name: dbt_growler
version: "1.0"
config-version: 2
macro-paths: ["macros"]
