<#-- UPDATE, DELETE and TRUNCATE, and what all changes share. -->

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

Optional<Returning> ReturningClause() :
{
    List<${Span}> items = new ArrayList<${Span}>();
    ${Span} item;
}
{
    [
        <RETURNING> item = SelectItemSpan() { items.add(item); }
        ( <COMMA> [ LOOKAHEAD({ !here().atEnd() }) item = SelectItemSpan() { items.add(item); } ] )*
        { return Optional.of(new Returning.Items(List.copyOf(items))); }
    ]
    { return Optional.empty(); }
}

Update UpdateStatement(Optional<${Span}> with) :
{
    Target target;
    List<Assignment> assignments;
    ${Span} from = null;
    Optional<${Span}> where;
    Optional<Returning> returning;
}
{
    <UPDATE> target = ChangedTable() <SET> assignments = Assignments()
    [ <FROM> from = TablesSpan() ]
    where = WhereClause() returning = ReturningClause()
    { return new Update(with, target, assignments, Optional.ofNullable(from), where, returning); }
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
    Optional<Returning> returning;
}
{
    <DELETE> <FROM> target = ChangedTable()
    [ <USING> using = TablesSpan() ]
    where = WhereClause() returning = ReturningClause()
    { return new Delete(with, target, Optional.ofNullable(using), where, returning); }
}

Statement TruncateStatement() :
{
    List<Name> tables;
    List<Statement> steps = new ArrayList<Statement>();
}
{
    <TRUNCATE> [ <TABLE> ] tables = SeveralNames("a table name")
    {
        Serials.refuseRestart(upcoming());
        for (Name table : tables) {
            steps.add(new Truncate(table));
        }
        return Compound.of(steps);
    }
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
