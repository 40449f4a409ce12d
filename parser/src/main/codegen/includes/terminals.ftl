<#--
  Whatever is not a keyword or punctuation is read from the user's text, by DuckDB's rules: a cursor reads it, and
  Calcite then catches up in the mask. JavaCC cannot look into these, so a choice takes one last or after a LOOKAHEAD.
-->

<#-- Calcite has classes of the same names. -->
<#assign Span = "dev.growler.parser.lexer.Span">
<#assign Token = "dev.growler.parser.lexer.Token">

JAVACODE TokenCursor here() {
    return token_source.cursorAfter(token);
}

JAVACODE void catchUp() {
    TokenCursor cursor = token_source.cursor;
    int lastRead = cursor.tokens().get(cursor.index() - 1).offset();
    while (token_source.offsetOf(token) < lastRead) {
        getNextToken();
    }
}

JAVACODE ${Token} upcoming() {
    return here().peek();
}

JAVACODE boolean atKind(${Token}.Kind kind) {
    return upcoming().kind() == kind;
}

JAVACODE boolean atString() {
    return atKind(${Token}.Kind.STRING);
}

JAVACODE boolean atNumber() {
    return atKind(${Token}.Kind.NUMBER);
}

/** Tells a keyword from a name that is spelt like it. */
JAVACODE boolean atKeywordBeforeName(String keywords) {
    TokenCursor cursor = here();
    return Phrase.of(keywords).startsAt(cursor.tokens(), cursor.index())
        && cursor.tokens().get(cursor.index() + 1).isName();
}

<#macro terminal type name parameters="">
JAVACODE ${type} ${name}(${parameters}) {
    TokenCursor cursor = here();
    ${type} result = <#nested>;
    catchUp();
    return result;
}
</#macro>

<@terminal "Identifier" "SimpleName" "String what">cursor.identifier(what)</@>
<@terminal "Identifier" "Label" "String what">cursor.label(what)</@>
<@terminal "Name" "DottedName" "String what">cursor.name(what)</@>
<@terminal "String" "Text" "String what">cursor.string(what)</@>
<@terminal "int" "WholeNumber">cursor.integer()</@>
<@terminal "long" "SignedNumber">(cursor.accept("-") ? -1 : 1) * cursor.wholeNumber(Long.MAX_VALUE)</@>
<@terminal "TypeName" "ColumnType">TypeParser.read(cursor)</@>
<@terminal Span "ConstantSpan">ConstantParser.read(cursor)</@>
<@terminal "NameOrConstant" "BareOrConstant" "String what">ConstantParser.readNameOrConstant(cursor, what)</@>
<@terminal Span "ExpressionSpan">Fragments.expression(cursor)</@>
<@terminal Span "SelectItemSpan">Fragments.selectItem(cursor)</@>
<@terminal Span "RestSpan" "String what">Fragments.rest(cursor, what)</@>
<@terminal Span "TablesSpan">Fragments.tables(cursor)</@>
<@terminal Span "QuerySpan">Fragments.query(cursor)</@>
<@terminal Span "WithSpan">WithClause.read(cursor)</@>
<@terminal "List<Argument>" "ArgumentList">ArgumentParser.read(cursor)</@>
<@terminal "Merge.Source" "MergeSource">MergeSources.read(cursor)</@>

<#-- One or more of a production, between brackets. As in DuckDB, a comma may follow the last. -->
<#macro bracketed type name>
List<${type}> ${name} :
{
    List<${type}> items = new ArrayList<${type}>();
    ${type} item;
}
{
    <LPAREN> item = <#nested> { items.add(item); }
    ( <COMMA> [ LOOKAHEAD({ !here().at(")") }) item = <#nested> { items.add(item); } ] )*
    <RPAREN>
    { return List.copyOf(items); }
}
</#macro>

<#-- One or more of a production, between brackets or not, as Spark allows. -->
<#macro listed type name words=1>
List<${type}> ${name}() :
{
    List<${type}> items = new ArrayList<${type}>();
    ${type} item;
}
{
    items = Bracketed${name}() { return items; }
|   item = <#nested> { items.add(item); }
    ( LOOKAHEAD({ AlterActions.continuesList(here(), ${words}) }) <COMMA> item = <#nested> { items.add(item); } )*
    { return List.copyOf(items); }
}

<@bracketed type "Bracketed${name}()"><#nested></@>
</#macro>
