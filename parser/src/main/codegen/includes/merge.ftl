<#-- MERGE. -->

Merge MergeStatement(Optional<${Span}> with) :
{
    Target target;
    Merge.Source source;
    ${Span} on;
    List<Merge.Clause> clauses = new ArrayList<Merge.Clause>();
    Merge.Clause clause;
}
{
    <MERGE> <INTO> target = ChangedTable() <USING> source = MergeSource() <ON> on = ExpressionSpan()
    ( clause = MergeClause() { clauses.add(clause); } )+
    { return new Merge(with, target, source, on, List.copyOf(clauses)); }
}

Merge.Clause MergeClause() :
{
    int offset = upcoming().offset();
    Merge.When when;
    ${Span} condition = null;
    Merge.Action action;
}
{
    <WHEN> when = MergeCase() [ <AND> condition = ExpressionSpan() ] <THEN>
    (
        <DO> <NOTHING> { action = new Merge.DoNothing(); }
    |   LOOKAHEAD({ when == Merge.When.NOT_MATCHED }) action = MergeInsert()
    |   action = MergeChange(when == Merge.When.MATCHED)
    )
    { return new Merge.Clause(when, Optional.ofNullable(condition), action, offset); }
}

Merge.When MergeCase() : {}
{
    <MATCHED> { return Merge.When.MATCHED; }
|   <NOT> <MATCHED> [ <BY> ( <SOURCE> { return Merge.When.NOT_MATCHED_BY_SOURCE; } | <TARGET> ) ]
    { return Merge.When.NOT_MATCHED; }
}

Merge.Action MergeChange(boolean hasSourceRow) :
{
    ${Token} start = upcoming();
    List<Assignment> assignments;
}
{
    <DELETE> { return new Merge.DeleteRow(); }
|   <UPDATE>
    (
        <BY> <NAME>
    |   <SET> ( <STAR> | assignments = Assignments() { return new Merge.UpdateColumns(assignments); } )
    )
    {
        if (!hasSourceRow) {
            throw SyntaxErrors.syntax(start, "WHEN NOT MATCHED BY SOURCE has no source row to copy; set each column");
        }
        return new Merge.UpdateAll();
    }
}

Merge.Action MergeInsert() :
{
    List<Identifier> columns = List.of();
    Insert.Row row;
}
{
    <INSERT>
    (
        ( <STAR> | <BY> <NAME> [ <STAR> ] ) { return new Merge.InsertAll(); }
    |   row = DefaultRow()
    |   [ columns = ColumnNames() ] <VALUES> row = ValueRow()
    )
    { return new Merge.InsertValues(columns, row); }
}
