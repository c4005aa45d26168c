<worksheet><cols><col min="3" max="3" hidden="1"/></cols><sheetData>
<row r="1"><c r="A1" t="str"><v>Die</v></c><c t="str"><v>1:1</v></c><c t="inlineStr"><is><t>2:1</t></is></c></row>
<row hidden="1"><c r="A2" t="str"><v>1-3</v></c><c r="B2" t="str"><v>1/0</v></c><c r="C2"><f>B2</f><v>1</v></c></row>
<row r="3"><c r="A3" t="str"><v>4-6</v></c><c r="C3" t="d"><v>2026-01-01</v></c><c r="E3" t="e"><v>#N/A</v></c></row>
</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells></worksheet>
