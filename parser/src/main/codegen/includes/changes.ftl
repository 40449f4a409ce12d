<#-- INSERT, UPDATE, DELETE and TRUNCATE. -->

Statement ChangeStatement() :
{
    ${Span} clause;
    Optional<${Span}> with = Optional.empty();
    Statement statement;
}
{
    [ LOOKAHEAD({ here().at("WITH") }) clause = WithSpan() { with = Optional.of(clause); } ]
    (
        statement = InsertStatement(with)
    |   statement = UpdateStatement(with)
    |   statement = DeleteStatement(with)
    |   statement = MergeStatement(with)
    )
    { return statement; }
}

Insert InsertStatement(Optional<${Span}> with) :
{
    Name table;
    Insert.Mode mode = new Insert.Append();
    List<Insert.PartitionValue> partition = List.of();
    List<Identifier> columns = List.of();
    boolean byName = false;
    ${Span} condition;
    ${Token} start;
    Insert.Source source;
}
{
    <INSERT>
    (
        <INTO> [ <TABLE> ] table = DottedName("a table name")
    |   <OVERWRITE> [ <TABLE> ] table = DottedName("a table name") [ <PARTITION> partition = PartitionValues() ]
        { mode = new Insert.Overwrite(partition); }
    )
    (
        LOOKAHEAD({ here().at("(") && !QueryStart.startAt(here().tokens(), here().index() + 1) })
        columns = ColumnNames()
    |   [ <BY> ( <NAME> { byName = true; } | <POSITION> ) ]
    )
    [
        LOOKAHEAD({ mode instanceof Insert.Append && here().at("REPLACE") })
        <REPLACE> <WHERE> condition = ExpressionSpan() { mode = new Insert.ReplaceWhere(condition); }
    ]
    { start = upcoming(); }
    source = InsertSource()
    {
        if (byName && source instanceof Insert.Values) {
            throw SyntaxErrors.notSupported("BY NAME with VALUES", "list the columns after the table's name", start.offset());
        }
        return new Insert(with, table, mode, columns, byName, source);
    }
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
    ( <COMMA> [ LOOKAHEAD({ !here().atEnd() }) row = ValueRow() { rows.add(row); } ] )*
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

Update UpdateStatement(Optional<${Span}> with) :
{
    Target target;
    List<Assignment> assignments;
    ${Span} from = null;
    Optional<${Span}> where;
}
{
    <UPDATE> target = ChangedTable() <SET> assignments = Assignments()
    [ <FROM> from = TablesSpan() ]
    where = WhereClause()
    { return new Update(with, target, assignments, Optional.ofNullable(from), where); }
}

List<Assignment> Assignments() :
{
    List<Assignment> assignments = new ArrayList<Assignment>();
}
{
    AddAssignment(assignments)
    ( <COMMA> [ LOOKAHEAD({ !Fragments.endsClause(here().tokens(), here().index()) }) AddAssignment(assignments) ] )*
    { return List.copyOf(assignments); }
}

void AddAssignment(List<Assignment> assignments) :
{
    List<Name> columns;
    ${Token} start;
    Insert.Row row;
    Name column;
    Value value;
}
{
    columns = BracketedFieldNames() <EQ>
    {
        start = upcoming();
        ValueLists.refuseQuery(here());
    }
    row = ValueRow()
    { assignments.addAll(ValueLists.pair(columns, row, start)); }
|   column = DottedName("a column name") <EQ> value = ColumnValue()
    { assignments.add(new Assignment(column, value)); }
}

Delete DeleteStatement(Optional<${Span}> with) :
{
    Target target;
    ${Span} using = null;
    Optional<${Span}> where;
}
{
    <DELETE> <FROM> target = ChangedTable()
    [ <USING> using = TablesSpan() ]
    where = WhereClause()
    { return new Delete(with, target, Optional.ofNullable(using), where); }
}

Truncate TruncateStatement() :
{
    Name table;
}
{
    <TRUNCATE> [ <TABLE> ] table = DottedName("a table name")
    { return new Truncate(table); }
}

Target ChangedTable() :
{
    Name table;
    Identifier alias = null;
}
{
    table = DottedName("a table name")
    (
        LOOKAHEAD({ here().atName() && !here().at("SET") }) alias = SimpleName("an alias")
    |   [ <AS> alias = SimpleName("an alias") ]
    )
    { return new Target(table, Optional.ofNullable(alias)); }
}

Optional<${Span}> WhereClause() :
{
    ${Span} condition = null;
}
{
    [ <WHERE> condition = ExpressionSpan() ]
    { return Optional.ofNullable(condition); }
}
