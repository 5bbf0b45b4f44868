"""Where the workflow's own files are."""

from pathlib import Path

LOCAL_CONFIG = Path("config/config.yaml")


def workflow_home() -> Path:
    """The folder of the Snakefile: inside the package when installed from a wheel, or else the checkout."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def config_files() -> list[Path]:
    """The catalog, then this folder's config or, without one, the shipped config."""
    home = workflow_home()
    return [home / "config/catalog.yaml", LOCAL_CONFIG if LOCAL_CONFIG.exists() else home / LOCAL_CONFIG]
