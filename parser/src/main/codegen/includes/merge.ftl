<#-- MERGE. -->

Merge MergeStatement(Optional<${Span}> with) :
{
    Target target;
    Merge.Source source;
    boolean evolves = false;
    ${Span} on = null;
    List<Identifier> using = List.of();
    Optional<Returning> returning;
    List<Merge.Clause> clauses = new ArrayList<Merge.Clause>();
    Merge.Clause clause;
}
{
    <MERGE> [ <WITH> <SCHEMA> <EVOLUTION> { evolves = true; } ] <INTO> target = ChangedTable() <USING> source = MergeSource()
    ( <ON> on = ExpressionSpan() | <USING> using = ColumnNames() )
    ( clause = MergeClause() { clauses.add(clause); } )+
    returning = ReturningClause()
    { return new Merge(with, target, source, Optional.ofNullable(on), using, List.copyOf(clauses), evolves, returning); }
}

Merge.Clause MergeClause() :
{
    int offset = upcoming().offset();
    Merge.When when;
    ${Span} condition = null;
    ${Span} message = null;
    Merge.Action action;
}
{
    <WHEN> when = MergeCase() [ <AND> condition = ExpressionSpan() ] <THEN>
    (
        <DO> <NOTHING> { action = new Merge.DoNothing(); }
    |   <ERROR> [ LOOKAHEAD({ !Fragments.endsClause(here().tokens(), here().index()) }) message = ExpressionSpan() ]
        { action = new Merge.Raise(Optional.ofNullable(message)); }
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
    boolean byPosition = false;
    List<Assignment> assignments;
}
{
    <DELETE> { return new Merge.DeleteRow(); }
|   <UPDATE>
    (
        <SET> ( <STAR> | assignments = Assignments() { return new Merge.UpdateColumns(assignments); } )
    |   byPosition = MergeOrder()
    )
    {
        if (!hasSourceRow) {
            throw SyntaxErrors.syntax(start, "WHEN NOT MATCHED BY SOURCE has no source row to copy; set each column");
        }
        return new Merge.UpdateAll(byPosition);
    }
}

Merge.Action MergeInsert() :
{
    List<Identifier> columns = List.of();
    boolean byPosition;
    Insert.Row row;
}
{
    <INSERT>
    (
        LOOKAHEAD({ here().at("*") }) <STAR> { return new Merge.InsertAll(false); }
    |   row = DefaultRow()
    |   [ columns = ColumnNames() ] <VALUES> row = ValueRow()
    |   byPosition = MergeOrder() [ LOOKAHEAD({ !byPosition && here().at("*") }) <STAR> ] { return new Merge.InsertAll(byPosition); }
    )
    { return new Merge.InsertValues(columns, row); }
}

/** Whether the source's columns are taken by position. */
boolean MergeOrder() : {}
{
    [ <BY> ( <NAME> { return false; } | <POSITION> ) ]
    { return true; }
}
