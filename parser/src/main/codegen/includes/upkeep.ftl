<#-- Upkeep, and Spark's procedures. -->

Statement UpkeepStatement() :
{
    Name table;
    Optional<${Span}> where;
}
{
    <OPTIMIZE> [ <TABLE> ] table = DottedName("a table name") where = WhereClause()
    { return new Optimize(table, where); }
|   <VACUUM> [ <TABLE> ] table = DottedName("a table name")
    { return new Vacuum(table); }
|   <CHECK> <TABLE> table = DottedName("a table name")
    { return new CheckTable(table); }
}

/** The router has checked that the name ends with a procedure of ours. */
Call CallStatement() :
{
    ${Token} start;
    Name name;
    List<Argument> arguments;
}
{
    <CALL> { start = upcoming(); } name = DottedName("a procedure") arguments = ArgumentList()
    {
        List<String> parts = name.parts();
        if (parts.size() > 3 || (parts.size() > 1 && !parts.get(parts.size() - 2).equalsIgnoreCase("system"))) {
            throw SyntaxErrors.syntax(start, "a procedure is called as name, system.name or catalog.system.name");
        }
        Identifier catalog = parts.size() == 3 ? new Identifier(parts.get(0), name.offset()) : null;
        return new Call(
            Procedure.named(name.last()).orElseThrow(), Optional.ofNullable(catalog), arguments, name.offset());
    }
}
