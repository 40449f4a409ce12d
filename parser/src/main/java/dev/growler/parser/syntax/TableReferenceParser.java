package dev.growler.parser.syntax;

import dev.growler.common.Names;
import dev.growler.parser.ast.Argument;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TableReference;
import dev.growler.parser.ast.TableReference.Alias;
import dev.growler.parser.ast.TableReference.Unit;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads time travel, or a call of one of our table functions. The alias may stand before or after the time. */
public final class TableReferenceParser {
    private static final String UNITS = "VERSION|SYSTEM_VERSION|TIMESTAMP|SYSTEM_TIME";
    private static final Phrase AS_OF = Phrase.of("[FOR]", UNITS, "AS OF");
    private static final Phrase AT = Phrase.of("AT (", UNITS, "=>");

    private final TokenCursor cursor;
    private final int start;
    private Optional<Alias> alias = Optional.empty();

    private TableReferenceParser(Tokens tokens, int start) {
        this.cursor = new TokenCursor(tokens, start);
        this.start = start;
    }

    /** The reference that starts at the index, which must be a place for a table. Any other table gives none. */
    public static Optional<TableReference> at(Tokens tokens, int start) {
        return new TableReferenceParser(tokens, start).reference();
    }

    private Optional<TableReference> reference() {
        if (cursor.atName() && cursor.tokens().are(start + 1, ":")) {
            alias = Optional.of(new Alias(cursor.label("an alias"), cursor.spanFrom(start)));
            cursor.skip();
        }
        return cursor.tryName().flatMap(name -> cursor.at("(") ? call(name) : timeTravel(name));
    }

    private Optional<TableReference> call(Name name) {
        String function = Names.fold(name.toString());
        if (Set.of("table_health", "runs", "materialized_views").contains(function) && cursor.accept("(", ")")) {
            readAlias();
            return Optional.of(new TableReference.Overview(cursor.spanFrom(start), name, alias));
        } else if (!Set.of("table_changes", "loaded_files", "iceberg_scan").contains(function)) {
            return Optional.empty();
        }
        List<Argument> arguments = ArgumentParser.read(cursor);
        readAlias();
        Span text = cursor.spanFrom(start);
        return Optional.of(
                switch (function) {
                    case "table_changes" -> new TableReference.Changes(text, name, arguments, alias);
                    case "loaded_files" -> new TableReference.Loads(text, name, arguments, alias);
                    default -> new TableReference.Scan(text, name, arguments, alias);
                });
    }

    private Optional<TableReference> timeTravel(Name name) {
        if (!isAt(AS_OF)) {
            readAlias();
        }
        boolean bracketed = isAt(AT);
        if (!bracketed && !isAt(AS_OF)) {
            return Optional.empty();
        }
        if (!cursor.accept("AT", "(")) {
            cursor.accept("FOR");
        }
        Unit unit = cursor.at("VERSION") || cursor.at("SYSTEM_VERSION") ? Unit.VERSION : Unit.TIMESTAMP;
        cursor.skip();
        Span point = bracketed ? pointInBrackets() : pointAfterAsOf();
        readAlias();
        return Optional.of(new TableReference.TimeTravel(cursor.spanFrom(start), name, unit, point, alias));
    }

    private Span pointInBrackets() {
        cursor.expect("=>");
        Span point = Fragments.expression(cursor);
        cursor.expect(")");
        return point;
    }

    private Span pointAfterAsOf() {
        cursor.accept("AS", "OF");
        return ConstantParser.read(cursor);
    }

    private void readAlias() {
        Tokens tokens = cursor.tokens();
        boolean explicit = cursor.at("AS") && tokens.get(cursor.index() + 1).isName();
        if (alias.isPresent() || !(explicit || ReservedWords.allowsBareAlias(tokens, cursor.index()))) {
            return;
        }
        cursor.accept("AS");
        int first = cursor.index();
        Identifier name = cursor.label("an alias");
        if (cursor.at("(")) {
            cursor.skip();
        }
        alias = Optional.of(new Alias(name, cursor.spanFrom(first)));
    }

    private boolean isAt(Phrase phrase) {
        return phrase.startsAt(cursor.tokens(), cursor.index());
    }
}
