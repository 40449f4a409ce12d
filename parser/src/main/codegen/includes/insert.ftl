<#-- INSERT. -->

Insert InsertStatement(Optional<${Span}> with) :
{
    Name table;
    Identifier alias = null;
    Insert.Mode mode = new Insert.Append();
    List<Insert.PartitionValue> partition = List.of();
    List<Identifier> columns = List.of();
    boolean byName = false;
    ${Span} condition;
    ${Token} start = upcoming();
    Insert.Source source;
    OnConflict onConflict = null;
    Optional<Returning> returning;
}
{
    <INSERT>
    (
        [
            <OR>
            (
                <REPLACE> { onConflict = OnConflict.of(OnConflict.Action.REPLACE, start.offset()); }
            |   <IGNORE> { onConflict = OnConflict.of(OnConflict.Action.NOTHING, start.offset()); }
            )
        ]
        <INTO>
    |   <OVERWRITE> { mode = new Insert.Overwrite(); }
    )
    [ <TABLE> ] table = DottedName("a table name") [ <AS> alias = SimpleName("an alias") ]
    [ <PARTITION> partition = PartitionValues() ]
    [ <BY> ( <NAME> { byName = true; } | <POSITION> ) ]
    [
        LOOKAHEAD({ !byName && here().at("(") && !QueryStart.startAt(here().tokens(), here().index() + 1) })
        columns = ColumnNames()
    ]
    [
        LOOKAHEAD({ mode instanceof Insert.Append && onConflict == null && partition.isEmpty() && here().at("REPLACE") })
        <REPLACE> <WHERE> condition = ExpressionSpan() { mode = new Insert.ReplaceWhere(condition); }
    ]
    { start = upcoming(); }
    source = InsertSource()
    [ LOOKAHEAD({ mode instanceof Insert.Append && onConflict == null && here().at("ON") }) onConflict = ConflictClause() ]
    returning = ReturningClause()
    {
        if (byName && source instanceof Insert.Values) {
            throw SyntaxErrors.notSupported("BY NAME with VALUES", "list the columns after the table's name", start.offset());
        }
        return new Insert(with, new Target(table, Optional.ofNullable(alias)), mode, partition, columns, byName, source,
            Optional.ofNullable(onConflict), returning);
    }
}

OnConflict ConflictClause() :
{
    int offset = upcoming().offset();
    OnConflict.Action action = OnConflict.Action.NOTHING;
    List<Identifier> columns = List.of();
    Identifier constraint = null;
    List<Assignment> assignments = List.of();
    Optional<${Span}> where = Optional.empty();
}
{
    <ON> <CONFLICT> [ columns = ColumnNames() | <ON> <CONSTRAINT> constraint = SimpleName("a constraint name") ]
    <DO> ( <NOTHING> | <UPDATE> <SET> assignments = Assignments() where = WhereClause() { action = OnConflict.Action.UPDATE; } )
    { return new OnConflict(action, columns, Optional.ofNullable(constraint), assignments, where, offset); }
}

<@bracketed "Insert.PartitionValue" "PartitionValues()">PartitionValue()</@>

Insert.PartitionValue PartitionValue() :
{
    Name column;
    ${Span} value = null;
}
{
    column = DottedName("a column name") [ <EQ> value = ExpressionSpan() ]
    { return new Insert.PartitionValue(column, Optional.ofNullable(value)); }
}

Insert.Source InsertSource() :
{
    List<Insert.Row> rows = new ArrayList<Insert.Row>();
    Insert.Row row;
    ${Span} query;
}
{
    row = DefaultRow()
    { return new Insert.Values(List.of(row)); }
|   LOOKAHEAD({ ValueLists.isBare(here()) })
    <VALUES> row = ValueRow() { rows.add(row); }
    ( <COMMA> [ LOOKAHEAD({ here().at("(") }) row = ValueRow() { rows.add(row); } ] )*
    { return new Insert.Values(List.copyOf(rows)); }
|   query = QuerySpan()
    { return new Query(query); }
}

Insert.Row DefaultRow() :
{
    int offset = upcoming().offset();
}
{
    <DEFAULT_> <VALUES>
    { return new Insert.Row(List.of(), offset); }
}

Insert.Row ValueRow() :
{
    int offset = upcoming().offset();
    List<Value> values;
}
{
    values = ColumnValues()
    { return new Insert.Row(values, offset); }
}

<@bracketed "Value" "ColumnValues()">ColumnValue()</@>

Value ColumnValue() :
{
    ${Span} text;
}
{
    text = ExpressionSpan()
    { return new Value(text); }
}
