"""pack.py old|new MODEL.slx BLOCK=SCRIPT.m...: packs scripts as MATLAB Function blocks. pack.py MODEL.slx prints them."""

import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape


def chart(block: str, script: str) -> str:
    return f"""<chart id="1">
  <P Name="name">{escape(block)}</P>
  <P Name="type">EML_CHART</P>
  <Children>
    <state SSID="1"><eml><P Name="script">{escape(script, {"'": "&apos;", '"': "&#34;"})}</P></eml></state>
    <data name="u"><props><array><P Name="isDynamic">{int("Varying" in block)}</P></array></props></data>
  </Children>
</chart>"""


def pack(layout: str, path: str, blocks: list[str]) -> None:
    charts = [chart(name, Path(file).read_text()) for name, file in (each.split("=") for each in blocks)]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("simulink/blockdiagram.xml", "<ModelInformation/>")
        if layout == "old":
            whole = "<Stateflow><machine><Children>" + "".join(charts) + "</Children></machine></Stateflow>"
            archive.writestr("simulink/stateflow.xml", whole)
        else:
            for number, text in enumerate(charts):
                archive.writestr(f"simulink/stateflow/chart_{number}.xml", text)


def show(path: str) -> None:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            for script in ElementTree.fromstring(archive.read(name)).iterfind(".//P[@Name='script']"):
                print(script.text, end="")


if __name__ == "__main__":
    if len(sys.argv) == 2:
        show(sys.argv[1])
    else:
        pack(sys.argv[1], sys.argv[2], sys.argv[3:])
