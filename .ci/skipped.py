"""Print the tests that a pytest run skipped, one a line, from its report in the xunit1 format."""

import sys
from xml.etree import ElementTree

tests = set()
for case in ElementTree.parse(sys.argv[1]).iterfind(".//testcase[skipped]"):
    is_whole_file = not case.get("classname")
    tests.add(case.attrib["file"] + ("" if is_whole_file else "::" + case.attrib["name"].partition("[")[0]))
print(*sorted(tests), sep="\n")
