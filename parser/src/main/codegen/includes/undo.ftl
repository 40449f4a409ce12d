<#-- RESTORE, UNDO RUN, UNDROP and ERASE. -->

Statement UndoStatement() :
{
    Name table;
    Name newName = null;
    TableReference.Unit unit;
    ${Span} constant;
}
{
    <RESTORE> [ <TABLE> ] table = DottedName("a table name") [ <TO> ]
    ( <VERSION> { unit = TableReference.Unit.VERSION; } | <TIMESTAMP> { unit = TableReference.Unit.TIMESTAMP; } )
    <AS> <OF> constant = ExpressionSpan()
    { return new Restore(table, unit, constant); }
|   <UNDO> <RUN> constant = ExpressionSpan()
    { return new UndoRun(constant); }
|   <UNDROP> <TABLE> table = DottedName("a table name") [ <AS> newName = DottedName("a table name") ]
    { return new Undrop(table, Optional.ofNullable(newName)); }
}

Erase EraseStatement() :
{
    Target target;
    ${Span} condition;
    boolean cascade;
}
{
    <ERASE> <FROM> target = ChangedTable() <WHERE> condition = ExpressionSpan() cascade = CascadeClause()
    { return new Erase(target, condition, cascade); }
}

boolean CascadeClause() : {}
{
    [ <CASCADE> { return true; } ]
    { return false; }
}
