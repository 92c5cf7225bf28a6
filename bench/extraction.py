"""Times `miva extract` on 720p videos of four people, 1 and 10 minutes long. usage: extraction.py CLIPS_FOLDER"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLIPS = ["book", "help", "sorry", "walk"]
NAMES = ["Ana", "Bram", "Cleo", "Dev"]
LOOP_SECONDS = 12


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run([Path(sys.executable).with_name("ffmpeg"), "-nostdin", "-v", "error", *arguments], check=True)


def compose_table(clips: Path, video: Path) -> None:
    """The four clips side by side, as H.264 at 30 frames and 3 Mbit a second."""
    inputs = [word for name in CLIPS for word in ("-stream_loop", "-1", "-i", str(clips / f"gesture-{name}.mkv"))]
    tiles = "".join(f"[{i}]crop=320:480:160:0[{i}t];" for i in range(4))
    layout = f"{tiles}[0t][1t][2t][3t]hstack=4,pad=1280:720:0:240:gray,fps=30,format=yuv420p"
    ffmpeg(*inputs, "-filter_complex", layout, "-t", str(LOOP_SECONDS), "-c:v", "libx264", "-b:v", "3M", video)


def measure(loop: Path, minutes: int, folder: Path) -> None:
    """A line every two seconds, so that every frame is in a window. The seat map has every line embedded."""
    game = f"table{minutes}_Game1"
    ffmpeg("-stream_loop", str(60 * minutes // LOOP_SECONDS - 1), "-i", loop, "-c", "copy", folder / f"{game}.mp4")
    rows = [
        f"{t // 60}:{t % 60:02},{NAMES[t // 2 % 4]},I never saw that card at all." for t in range(0, 60 * minutes, 2)
    ]
    (folder / f"{game}.csv").write_text("\n".join(["Timestamp,Speaker,Line", *rows]))
    (folder / f"{game}.seats.json").write_text(json.dumps({name: i + 1 for i, name in enumerate(NAMES)}))

    command: list[str | Path] = [ROOT / "build/bin/miva", "extract", folder / f"{game}.csv", "--videos", folder]
    start = time.perf_counter()
    with subprocess.Popen([*command, "--out", folder / "features", "--json"], stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit("miva extract failed")
    coverage = json.loads(output)
    print(
        f"{minutes:2} min: {seconds:.0f} s, {60 * minutes / seconds:.1f} times real time,",
        f"{usage.ru_maxrss / 1024:.0f} MiB;",
        f"{coverage['seen']} of {coverage['lines']} lines seen with {coverage['detector']}",
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compose_table(Path(sys.argv[1]), folder / "loop.mp4")
        for minutes in (1, 10):
            measure(folder / "loop.mp4", minutes, folder)


if __name__ == "__main__":
    main()
