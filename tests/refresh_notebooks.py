"""Run the lessons again and store them as committed: python -m tests.refresh_notebooks [NAMES].

A stored lesson has a small still picture in place of each widget, and no widget state. A name is
the start of a file's name, such as 03.
"""

import argparse
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from PIL import Image
from scipy.spatial import KDTree

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(path):
    """The notebook, run in a new kernel. The file is left as it is."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True, timeout=300)
    return client.execute(cwd=str(path.parent))


def strip(notebook):
    notebook.metadata = nbformat.from_dict(METADATA | {"relviz": notebook.metadata.relviz})
    for cell in notebook.cells:
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            data.pop(WIDGET_VIEW, None)
            if "image/png" in data:
                data["image/png"] = b64encode(with_palette(b64decode(data["image/png"]))).decode()
        if cell.cell_type == "code":  # a widget leaves an empty output, as does a slow fit's bar
            cell.outputs = [o for o in cell.outputs if "data" not in o or any(o.data.values())]
    return notebook


def with_palette(png):
    """The picture in 256 colours, at under half the size."""
    picture, file = Image.open(BytesIO(png)).convert("RGB"), BytesIO()
    # Median cut keeps the shading smooth, and coverage keeps the rare colours of a legend.
    methods = Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE
    palette = np.concatenate([picture.quantize(128, method).getpalette() for method in methods])
    _, nearest = KDTree(palette.reshape(-1, 3)).query(np.asarray(picture))
    indexed = Image.fromarray(nearest.astype(np.uint8))
    indexed.putpalette(palette.tolist())
    indexed.save(file, "PNG", optimize=True)
    return file.getvalue()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.refresh_notebooks", description=__doc__)
    parser.add_argument("names", nargs="*", default=[""], help="by default, every notebook")
    for name in parser.parse_args().names:
        if not (paths := sorted(FOLDER.glob(f"{name.removesuffix('.ipynb')}*.ipynb"))):
            parser.error(f"no notebook in {FOLDER} starts with {name!r}")
        for path in paths:
            nbformat.write(strip(execute(path)), path)
            print(f"{path.name}: {path.stat().st_size // 1000} kB", flush=True)


if __name__ == "__main__":
    main()
