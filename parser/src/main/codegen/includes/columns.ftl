<#-- The definition of a column, and constraints. -->

/** What follows a column's name. Its constraints join the given ones. */
ColumnDefinition ColumnRest(Identifier name, List<TableConstraint> constraints) :
{
    TypeName type = new TypeName.Simple("NULL", List.of(), name.offset());
    boolean hasType = false;
    boolean required = false;
    ${Span} defaultValue = null;
    Generation generation = null;
    String comment = null;
    Clauses clauses = new Clauses();
    ${Token} start;
}
{
    [ LOOKAHEAD({ !here().at("AS", "(") && !here().at("GENERATED", "ALWAYS", "AS", "(") }) type = ColumnType() { hasType = true; } ]
    {
        if (Serials.isOne(type)) {
            type = Serials.integerOf(type);
            generation = Serials.IDENTITY;
            clauses.add("DEFAULT or GENERATED", upcoming());
        }
    }
    (
        { start = upcoming(); }
        (
            [ <NOT> { required = true; } ] <NULL> { clauses.add("NULL or NOT NULL", start); }
        |   <DEFAULT_> defaultValue = ConstantSpan() { clauses.add("DEFAULT or GENERATED", start); }
        |   generation = GenerationClause(hasType) { clauses.add("DEFAULT or GENERATED", start); }
        |   <COMMENT> comment = Text("a comment") { clauses.add("COMMENT", start); }
        |   Constraint(List.of(Name.of(name)), constraints)
        )
    )*
    {
        return new ColumnDefinition(
            name, type, required, Optional.ofNullable(defaultValue), Optional.ofNullable(comment), Optional.ofNullable(generation));
    }
}

Generation GenerationClause(boolean hasType) :
{
    Generation generation;
}
{
    (
        <GENERATED>
        (
            <ALWAYS> <AS> ( generation = Computation(hasType) | generation = IdentityClause(true) )
        |   <BY> <DEFAULT_> <AS> generation = IdentityClause(false)
        )
    |   <AS> generation = Computation(hasType)
    )
    { return generation; }
}

/** A virtual column has the same values as a stored one, and other engines can read only the latter. */
Generation Computation(boolean hasType) :
{
    ${Span} expression;
}
{
    <LPAREN> expression = ExpressionSpan() <RPAREN> [ <STORED> | <VIRTUAL> ]
    { return new Generation.Computed(expression, hasType); }
}

Generation IdentityClause(boolean always) :
{
    long first = 1;
    long step = 1;
    Clauses clauses = new Clauses();
    ${Token} start = upcoming();
}
{
    <IDENTITY>
    [
        <LPAREN>
        (
            { start = upcoming(); }
            (
                <START> [ <WITH> ] first = SignedNumber() { clauses.add("START", start); }
            |   <INCREMENT> [ <BY> ] step = SignedNumber() { clauses.add("INCREMENT", start); }
            )
            [ <COMMA> ]
        )+
        <RPAREN>
    ]
    {
        if (step == 0) {
            throw SyntaxErrors.syntax(start, "the increment cannot be 0");
        }
        return new Generation.Identity(always, first, step);
    }
}

/** Tells a constraint of the table from a column. */
JAVACODE boolean atConstraint() {
    TokenCursor cursor = here();
    return cursor.at("CONSTRAINT") || cursor.at("PRIMARY", "KEY") || cursor.at("FOREIGN", "KEY")
        || cursor.at("UNIQUE", "(") || cursor.at("CHECK", "(");
}

/** Adds a constraint to the others. One that follows a column is given that column, and lists none. */
void Constraint(List<Name> column, List<TableConstraint> constraints) :
{
    ${Token} start = upcoming();
    Identifier name = null;
    TableConstraint.Kind kind;
    List<Name> columns = List.of();
    ${Span} condition = null;
    TableConstraint.Reference reference = null;
    boolean enforced = true;
}
{
    [ <CONSTRAINT> name = SimpleName("a constraint name") ]
    (
        <PRIMARY> <KEY> columns = KeyColumns(column) { kind = TableConstraint.Kind.PRIMARY_KEY; }
    |   <UNIQUE> columns = KeyColumns(column) { kind = TableConstraint.Kind.UNIQUE; }
    |   <CHECK> <LPAREN> condition = ExpressionSpan() <RPAREN> { kind = TableConstraint.Kind.CHECK; }
    |   { columns = column; } [ <FOREIGN> <KEY> columns = BracketedFieldNames() ] reference = Referenced()
        { kind = TableConstraint.Kind.FOREIGN_KEY; }
    )
    ( LOOKAHEAD({ here().at("NOT", "ENFORCED") }) <NOT> <ENFORCED> { enforced = false; } | [ <ENFORCED> ] )
    {
        if (columns.isEmpty() && condition == null) {
            throw SyntaxErrors.syntax(start, "this constraint needs its columns, in brackets");
        }
        for (TableConstraint other : constraints) {
            if (kind == TableConstraint.Kind.PRIMARY_KEY && other.kind() == kind) {
                throw SyntaxErrors.syntax(start, "a table has one primary key; write PRIMARY KEY (a, b) for several columns");
            }
        }
        constraints.add(new TableConstraint(kind, Optional.ofNullable(name), columns, Optional.ofNullable(condition),
            Optional.ofNullable(reference), enforced, start.offset()));
    }
}

List<Name> KeyColumns(List<Name> column) :
{
    List<Name> columns = column;
}
{
    [ LOOKAHEAD({ column.isEmpty() }) columns = BracketedFieldNames() ]
    { return columns; }
}

TableConstraint.Reference Referenced() :
{
    Name table;
    List<Name> columns = List.of();
}
{
    <REFERENCES> table = DottedName("a table name") [ columns = BracketedFieldNames() ]
    { return new TableConstraint.Reference(table, columns); }
}
