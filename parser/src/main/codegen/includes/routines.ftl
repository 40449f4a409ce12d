<#-- Stored macros and types, and prepared statements. The router sends a macro or a type without a schema to DuckDB. -->

RoutineKind RoutineKeyword() : {}
{
    ( <MACRO> | <FUNCTION> ) { return RoutineKind.MACRO; }
|   <TYPE> { return RoutineKind.TYPE; }
}

CreateRoutine CreateRoutineRest(boolean replace) :
{
    RoutineKind kind;
    IfExists ifExists;
    Name name;
    ${Span} definition;
}
{
    kind = RoutineKeyword() ifExists = WhenTaken(replace) name = DottedName("a name") definition = RestSpan("a definition")
    { return new CreateRoutine(kind, name, ifExists, definition); }
}

Statement DropRoutineRest() :
{
    RoutineKind kind;
    boolean ifExists;
    List<Name> names;
    List<Statement> drops = new ArrayList<Statement>();
}
{
    kind = RoutineKeyword() [ <TABLE> ] ifExists = IfExistsClause() names = SeveralNames("a name")
    {
        for (Name name : names) {
            drops.add(new DropRoutine(kind, name, ifExists));
        }
        return Compound.of(drops);
    }
}

/** FROM and USING are Trino's. */
Statement PreparedStatement() :
{
    Identifier name = null;
    ${Span} text;
    List<Argument> arguments = new ArrayList<Argument>();
}
{
    <PREPARE> name = SimpleName("a name") refuseParameterTypes() ( <AS> | <FROM> ) text = RestSpan("a statement")
    { return new Prepare(name, text); }
|   <EXECUTE> name = SimpleName("a name")
    (
        LOOKAHEAD({ here().at("(") }) arguments = ArgumentList()
    |   [
            <USING> text = ExpressionSpan() { arguments.add(new Argument(Optional.empty(), text)); }
            ( <COMMA> text = ExpressionSpan() { arguments.add(new Argument(Optional.empty(), text)); } )*
        ]
    )
    { return new Execute(name, List.copyOf(arguments)); }
|   <DEALLOCATE> [ <PREPARE> ] ( <ALL> | name = SimpleName("a name") )
    { return new Deallocate(Optional.ofNullable(name)); }
}

JAVACODE void refuseParameterTypes() {
    if (here().at("(")) {
        throw SyntaxErrors.notSupported("PREPARE with types", "cast the parameters in the statement", upcoming().offset());
    }
}
