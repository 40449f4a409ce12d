"""The dbt adapter for Growler."""

from dbt.adapters.base.plugin import AdapterPlugin
from dbt.adapters.growler.adapter import GrowlerAdapter
from dbt.adapters.growler.connections import GrowlerCredentials
from dbt.include.growler import PACKAGE_PATH

Plugin = AdapterPlugin(adapter=GrowlerAdapter, credentials=GrowlerCredentials, include_path=PACKAGE_PATH)  # type: ignore[arg-type]
