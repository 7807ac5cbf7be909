"""Runs under Pyodide at build time, and does there all that a phone would otherwise do at each start."""

import py_compile
import re
import shutil
import sys
import warnings
import zipfile
from pathlib import Path

WORK = Path("/work")
# What no page imports.
UNUSED_STANDARD = re.compile(
    r"""(_pyrepl|unittest|xmlrpc|multiprocessing|sqlite3|tomllib|dbm|curses|__phello__)/
    |(pdb|bdb|pydoc|doctest|_pyio|_pydatetime|_pydecimal|pickletools|mailbox|imaplib|smtplib|ftplib|poplib|optparse
      |plistlib|trace|pstats|profile|cProfile|statistics|http/cookiejar|logging/(config|handlers))\.py
    |xml/(dom|sax)/
    |encodings/(?!__init__|aliases|utf_|ascii|latin_1|cp1252|cp437|idna|punycode|charmap|\w*unicode_escape)
    """,
    re.VERBOSE,
)
UNUSED_LIBRARIES = re.compile(
    r""".*(/tests/|\.dist-info/|\.libs/|\.data/|linux-gnu\.so$|\.(pyi|pyx|pxd|c|h|hpp|a|typed)$)
    |numpy/(f2py|random|fft|polynomial|testing|_pyinstaller|_core/(include|lib))/
    |numpy/(_core/(\w+_tests|_simd)|linalg/lapack_lite)\.
    |numpy/(lib/recfunctions|ma/(mrecords|testutils))\.
    |whoosh/(support/(pyparsing|bench)|codec/whoosh2|automata/fst|qparser/dateparse)\.
    |pydantic/(v1/|mypy) |werkzeug/debug/ |rapidfuzz/__pyinstaller/
    """,
    re.VERBOSE,
)
UNUSED_OWN = re.compile(
    r"refapp/(api|cli|editing|web/owner|web/templates/owner|importers/(rulebooks|pictures|vassal|charts|sheets))/"
)


def install(source: Path, target: Path, unused: re.Pattern[str]) -> None:
    """Copies a tree, with bytecode in place of each module, less its docstrings and asserts."""
    for file in sorted(source.rglob("*")):
        name = file.relative_to(source).as_posix()
        if file.is_dir() or unused.match(name):
            continue
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".py":
            # With no date in it, an unchanged library has the same checksum, and is not downloaded again.
            undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(
                str(file), f"{target / name}c", name, True, optimize=2, invalidation_mode=undated
            )
        else:
            shutil.copyfile(file, target / name)


def write_standard_library() -> None:
    source, compiled = Path("/tmp/source"), Path("/tmp/compiled")
    shutil.unpack_archive(next(Path("/lib").glob("python*.zip")), source)
    install(source, compiled, UNUSED_STANDARD)
    with zipfile.ZipFile(WORK / "out" / "python_stdlib.zip", "w") as archive:
        for file in sorted(compiled.rglob("*.*")):
            archive.writestr(zipfile.ZipInfo(file.relative_to(compiled).as_posix()), file.read_bytes())


def compile_libraries() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    write_standard_library()
    install(WORK / "libraries", Path("/libraries"), UNUSED_LIBRARIES)


def compile_refapp() -> None:
    install(WORK / "own", Path("/own"), UNUSED_OWN)
    sys.path[:0] = ["/own", "/libraries"]

    from refapp import phone

    phone.precompile()
