<#--
  ALTER TABLE. The word COLUMN is optional, except before a name that could start another action, such as "tag":
  guessing there could drop a column.
-->

AlterTable AlterTableStatement() :
{
    boolean ifExists;
    Name table;
    AlterTable.Action action;
}
{
    <ALTER> <TABLE> ifExists = IfExistsClause() table = DottedName("a table name")
    (
        <ADD> action = AddAction()
    |   <DROP> action = DropAction()
    |   <RENAME> action = RenameAction()
    |   ( <ALTER> | <CHANGE> ) action = AlterColumnAction()
    |   <SET> action = SetAction()
    |   ( <UNSET> | <RESET> ) action = UnsetAction()
    |   <WRITE> action = WriteOrderAction()
    |   <CREATE> action = CreateRefAction()
    |   <REPLACE> ( action = ReplacePartitionFieldAction() | action = ReplaceRefAction(true) )
    )
    { return new AlterTable(table, ifExists, action); }
}

AlterTable.Action AddAction() :
{
    TransformCall field;
    List<Name> key;
    boolean ifNotExists;
    List<AlterTable.NewColumn> columns;
}
{
    <PARTITION> <FIELD> field = PartitionField()
    { return new AlterTable.AddPartitionField(field); }
|   LOOKAHEAD({ atConstraint() })
    [ <CONSTRAINT> SimpleName("a constraint name") ] <PRIMARY> <KEY> key = BracketedFieldNames()
    { return new AlterTable.SetIdentifierFields(key); }
|   ColumnKeyword() ifNotExists = IfNotExistsClause() columns = NewColumns()
    { return new AlterTable.AddColumns(columns, ifNotExists); }
}

void ColumnKeyword() : {}
{
    [ <COLUMN> | <COLUMNS> ]
}

<@listed "AlterTable.NewColumn" "NewColumns">NewColumn()</@>

AlterTable.NewColumn NewColumn() :
{
    Name path;
    List<Identifier> key = new ArrayList<Identifier>();
    ColumnDefinition definition;
    AlterTable.Position position = null;
}
{
    path = DottedName("a column name")
    definition = ColumnRest(new Identifier(path.last(), path.offset()), key)
    [ position = ColumnPosition() ]
    {
        if (!key.isEmpty()) {
            throw SyntaxErrors.notSupported("PRIMARY KEY in ADD COLUMN", "add the column, then ADD PRIMARY KEY", path.offset());
        }
        return new AlterTable.NewColumn(path, definition, Optional.ofNullable(position));
    }
}

AlterTable.Position ColumnPosition() :
{
    Identifier sibling;
}
{
    <FIRST> { return new AlterTable.First(); }
|   <AFTER> sibling = SimpleName("a column name") { return new AlterTable.After(sibling); }
}

AlterTable.Action DropAction() :
{
    TransformCall field;
    AlterTable.Action action;
    boolean ifExists;
    boolean cascade;
    List<Name> columns;
}
{
    <PARTITION> <FIELD> field = Transform()
    { return new AlterTable.DropPartitionField(field); }
|   <PRIMARY> <KEY>
    { return new AlterTable.SetIdentifierFields(List.of()); }
|   <IDENTIFIER_> <FIELDS> columns = FieldNames()
    { return new AlterTable.DropIdentifierFields(columns); }
|   action = DropRefAction()
    { return action; }
|   ColumnKeyword() ifExists = IfExistsClause() columns = FieldNames()
    [ <PURGE> cascade = CascadeClause() { return new AlterTable.PurgeColumns(columns, ifExists, cascade); } ]
    { return new AlterTable.DropColumns(columns, ifExists); }
}

AlterTable.Action RenameAction() :
{
    Name name;
    Identifier newName;
}
{
    <TO> name = DottedName("a table name")
    { return new AlterTable.RenameTo(name); }
|   [ <COLUMN> ] name = DottedName("a column name") <TO> newName = SimpleName("a column name")
    { return new AlterTable.RenameColumn(name, newName); }
}

AlterTable.Action AlterColumnAction() :
{
    Name column;
    AlterTable.Change change;
}
{
    [ <COLUMN> ] column = DottedName("a column name") change = ColumnChange()
    { return new AlterTable.AlterColumn(column, change); }
}

AlterTable.Change ColumnChange() :
{
    AlterTable.Change change;
    ${Span} value;
    Optional<String> comment;
    AlterTable.Position position;
}
{
    (
        change = TypeChange()
    |   <SET>
        (
            <DATA> change = TypeChange()
        |   <NOT> <NULL> { change = new AlterTable.SetRequired(true); }
        |   <DEFAULT_> value = ConstantSpan() { change = new AlterTable.SetDefault(Optional.of(value)); }
        )
    |   <DROP>
        (
            <NOT> <NULL> { change = new AlterTable.SetRequired(false); }
        |   <DEFAULT_> { change = new AlterTable.SetDefault(Optional.empty()); }
        )
    |   <COMMENT> comment = CommentOrNull() { change = new AlterTable.SetComment(comment); }
    |   position = ColumnPosition() { change = new AlterTable.Move(position); }
    )
    { return change; }
}

AlterTable.Change TypeChange() :
{
    TypeName type;
}
{
    <TYPE> type = ColumnType()
    {
        if (here().at("USING")) {
            throw SyntaxErrors.notSupported(
                "TYPE with USING", "Iceberg only widens types; add a column and UPDATE it", upcoming().offset());
        }
        return new AlterTable.SetType(type);
    }
}

AlterTable.Action ReplacePartitionFieldAction() :
{
    TransformCall field;
    TransformCall replacement;
}
{
    <PARTITION> <FIELD> field = Transform() <WITH> replacement = PartitionField()
    { return new AlterTable.ReplacePartitionField(field, replacement); }
}

AlterTable.Action SetAction() :
{
    List<TransformCall> fields = List.of();
    List<SortKey> keys = List.of();
    List<Name> columns;
    List<Property> properties;
}
{
    <PARTITIONED> <BY> ( LOOKAHEAD({ here().at("(", ")") }) <LPAREN> <RPAREN> | fields = PartitionFields() )
    { return new AlterTable.SetPartitioning(fields); }
|   <SORTED> <BY> ( LOOKAHEAD({ here().at("(", ")") }) <LPAREN> <RPAREN> | keys = BracketedSortKeys() )
    { return new AlterTable.SetSortOrder(keys); }
|   <IDENTIFIER_> <FIELDS> columns = FieldNames()
    { return new AlterTable.SetIdentifierFields(columns); }
|   ( <TBLPROPERTIES> properties = PropertyList() | <PROPERTIES> properties = BareOptions() | properties = OptionList() )
    { return new AlterTable.SetProperties(properties); }
}

/** Trino writes no brackets around them. */
List<Property> BareOptions() :
{
    List<Property> properties = new ArrayList<Property>();
    Clauses keys = new Clauses();
    Property property;
}
{
    property = PropertyItem(keys, true) { properties.add(property); }
    ( <COMMA> property = PropertyItem(keys, true) { properties.add(property); } )*
    { return List.copyOf(properties); }
}

<@bracketed "Identifier" "PropertyKeys()">PropertyKey()</@>

AlterTable.Action UnsetAction() :
{
    boolean ifExists = false;
    List<Identifier> keys;
}
{
    <PARTITIONED> <BY>
    { return new AlterTable.SetPartitioning(List.of()); }
|   <SORTED> <BY>
    { return new AlterTable.SetSortOrder(List.of()); }
|   [ <TBLPROPERTIES> ifExists = IfExistsClause() ] keys = PropertyKeys()
    { return new AlterTable.UnsetProperties(keys, ifExists); }
}

AlterTable.Action WriteOrderAction() :
{
    List<SortKey> keys = List.of();
}
{
    ( <UNORDERED> | [ <LOCALLY> ] <ORDERED> <BY> keys = SortKeys() )
    { return new AlterTable.SetSortOrder(keys); }
}
