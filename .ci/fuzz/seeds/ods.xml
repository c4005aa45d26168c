<office:document-content><office:body><office:spreadsheet><table:table table:name="a">
<table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>
<table:table-row><table:table-cell office:value-type="string"><text:p>Die</text:p></table:table-cell><table:table-cell office:value-type="string"><text:p>1:1</text:p></table:table-cell><table:table-cell office:value-type="string"><text:p>2<text:s text:c="2"/>:1</text:p></table:table-cell></table:table-row>
<table:table-row table:number-rows-repeated="1"><table:table-cell office:value-type="string"><text:p>1-3</text:p></table:table-cell><table:table-cell table:number-rows-spanned="2" office:value-type="string"><text:p>1/0</text:p></table:table-cell><table:table-cell table:formula="of:=1" office:value-type="percentage" office:value="0.1"/></table:table-row>
<table:table-row><table:table-cell office:value-type="string"><text:p>4-6</text:p></table:table-cell><table:covered-table-cell/><table:table-cell office:value-type="time" office:time-value="PT02H01M00S"/></table:table-row>
</table:table></office:spreadsheet></office:body></office:document-content>
