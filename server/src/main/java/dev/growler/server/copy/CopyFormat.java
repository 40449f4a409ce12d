package dev.growler.server.copy;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.server.types.ClientValues;
import dev.growler.server.types.WireColumn;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * How the rows of a COPY are spelt.
 *
 * @param absent the text that stands for NULL
 * @param forced for each of CSV's options FORCE_QUOTE, FORCE_NOT_NULL and FORCE_NULL, the columns that it names
 */
public record CopyFormat(
        Kind kind,
        Header header,
        byte delimiter,
        byte quote,
        byte escape,
        String absent,
        Map<String, List<String>> forced) {
    public enum Kind {
        TEXT,
        CSV,
        BINARY
    }

    public enum Header {
        FALSE,
        TRUE,
        MATCH
    }

    static final String SIGNATURE = "PGCOPY\n\377\r\n\0";

    /** Reads the values of each option, which are given by its folded name. */
    public static CopyFormat of(Map<String, List<String>> options, boolean fromClient) {
        Kind kind = Arrays.stream(Kind.values())
                .filter(candidate -> Names.match(candidate.name(), one(options, "format", "text")))
                .findFirst()
                .orElseThrow(
                        () -> invalid(
                                "COPY with the client takes the formats text, csv and binary. COPY INTO … FROM STDIN reads others"));
        var known = new TreeSet<>(List.of("format", "encoding"));
        if (kind != Kind.BINARY) {
            known.addAll(List.of("header", "delimiter", "null"));
        }
        if (kind == Kind.CSV) {
            known.addAll(
                    fromClient
                            ? List.of("quote", "escape", "force_not_null", "force_null")
                            : List.of("quote", "escape", "force_quote"));
        }
        options.keySet().stream()
                .filter(name -> !known.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw invalid("This COPY has no option %s. It takes %s".formatted(name, String.join(", ", known)));
                });
        if (!Names.fold(one(options, "encoding", "utf8")).matches("utf-?8")) {
            throw invalid("COPY with the client takes only the encoding UTF8");
        }
        String quote = one(options, "quote", "\"");
        var format = new CopyFormat(
                kind,
                header(options, fromClient),
                character(options, "delimiter", kind == Kind.CSV ? "," : "\t"),
                character(options, "quote", quote),
                character(options, "escape", quote),
                one(options, "null", kind == Kind.CSV ? "" : "\\N"),
                options.entrySet().stream()
                        .filter(option -> option.getKey().startsWith("force_"))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        String special = kind == Kind.CSV ? quote : "\\.abcdefghijklmnopqrstuvwxyz0123456789";
        if ((special + format.absent).indexOf(format.delimiter) >= 0
                || format.absent
                        .chars()
                        .anyMatch(c -> c == '\n' || c == '\r' || (kind == Kind.CSV && c == format.quote))) {
            throw invalid(
                    "The delimiter, the quote and the text for NULL cannot be told apart from each other or from values");
        }
        return format;
    }

    /** The query of the columns that a COPY names, or else of all. */
    public static Sql select(Sql table, List<String> columns) {
        return Sql.of("SELECT ? FROM ?", columns.isEmpty() ? Sql.of("*") : Sql.list(columns, Sql::name), table);
    }

    public boolean isBinary() {
        return kind == Kind.BINARY;
    }

    /** The positions of the columns that one of the FORCE options names. */
    BitSet forced(String option, List<WireColumn> columns) {
        var positions = new BitSet();
        List<String> names = Names.fold(columns.stream().map(WireColumn::name).toList());
        for (String name : forced.getOrDefault(option, List.of())) {
            if (name.equals("*")) {
                positions.set(0, columns.size());
            } else if (names.contains(Names.fold(name))) {
                positions.set(names.indexOf(Names.fold(name)));
            } else {
                throw new GrowlerException(
                        SqlState.UNKNOWN_COLUMN, "The COPY has no column %s for %s".formatted(name, option));
            }
        }
        return positions;
    }

    private static Header header(Map<String, List<String>> options, boolean fromClient) {
        String value = List.of().equals(options.get("header")) ? "true" : one(options, "header", "false");
        return fromClient && Names.match(value, "match")
                ? Header.MATCH
                : ClientValues.truth(value)
                        .map(has -> has ? Header.TRUE : Header.FALSE)
                        .orElseThrow(() -> invalid("HEADER takes true or false, or in COPY FROM match"));
    }

    private static byte character(Map<String, List<String>> options, String name, String otherwise) {
        String value = one(options, name, otherwise);
        if (!value.matches("[\\p{ASCII}&&[^\\n\\r]]")) {
            throw invalid("The option %s takes one ASCII character, and no line break".formatted(name));
        }
        return (byte) value.charAt(0);
    }

    private static String one(Map<String, List<String>> options, String name, String otherwise) {
        List<String> values = options.getOrDefault(name, List.of(otherwise));
        if (values.size() != 1) {
            throw invalid("The option %s takes one value".formatted(name));
        }
        return values.get(0);
    }

    private static GrowlerException invalid(String message) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, message);
    }
}
