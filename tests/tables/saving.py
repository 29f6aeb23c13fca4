"""Small workbooks and MATLAB files, made in memory."""

import io
import zipfile

import openpyxl
import scipy.io


def xlsx(**sheets):
    """Each sheet is a list of rows, or a dict of cells by address."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for cell in cells:
            if isinstance(cells, dict):
                sheet[cell] = cells[cell]
            else:
                sheet.append(cell)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows, repeat_rows=1, repeat_cells=1):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return (
            f'<table:table-cell table:number-columns-repeated="{repeat_cells}" '
            f"office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"
        )

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeat_rows}">'
        f"{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def mat(version="5", **variables):
    scipy.io.savemat(file := io.BytesIO(), variables, format=version, do_compression=True)
    return file.getvalue()
