package dev.growler.executor.duck;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.RowAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.util.JsonUtil;

/** Puts DuckDB's errors in the user's terms: at their own text, and without the names that we generate. */
public final class DuckErrors {
    private static final Pattern CAST_SOURCE =
            Pattern.compile(" when casting from source column " + RowAddress.HIDDEN + "\\w*");
    private static final Pattern CANDIDATES = Pattern.compile("!?\\s*Candidate bindings:(.*)", Pattern.DOTALL);
    private static final Pattern HIDDEN_GROUPING =
            Pattern.compile("column \"?" + RowAddress.HIDDEN + "\\w*\"? must appear in the GROUP BY.*", Pattern.DOTALL);
    private static final Pattern EXTENSION_ADVICE =
            Pattern.compile("\\s*Please try installing and loading.*", Pattern.DOTALL);
    private static final Pattern LOCKED_SETTING =
            Pattern.compile("Cannot change configuration option \"+(.*?)\"+ - the configuration has been locked");
    private static final Pattern DEPTH =
            Pattern.compile("Max(?:imum)? (?:expression|tree) depth (?:limit )?of (\\d{1,9}) exceeded");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");

    private static final Pattern DECODING = Pattern.compile(
            "don't know what type|TProtocol|thrift|parquet|decompress|zstd|snappy|gzip|page|dictionary|out of buffer",
            Pattern.CASE_INSENSITIVE);

    private static final Set<SqlState> MAY_BE_OF_A_FILE = Set.of(
            SqlState.INVALID_DATA,
            SqlState.INVALID_STATEMENT,
            SqlState.IO_ERROR,
            SqlState.NOT_SUPPORTED,
            SqlState.INVALID_CAST,
            SqlState.OUT_OF_RANGE);

    private final Map<String, String> tablesByFile = new HashMap<>();
    private final Map<String, String> sourcesByFile = new LinkedHashMap<>();
    private final Duck duck;

    DuckErrors(Duck duck) {
        this.duck = duck;
    }

    /** Has an error about this file name its table too. */
    public void attribute(Path file, String table) {
        tablesByFile.put(file.toString(), table);
    }

    /** Has an error about this Parquet file name the load's source, of which the file may be a copy. */
    public void attributeToSource(Path file, Path source) {
        sourcesByFile.put(file.toString(), source.toString());
    }

    void forgetFiles() {
        sourcesByFile.clear();
        tablesByFile.clear();
    }

    /** DuckDB's driver loses the error of a streamed query that fails before it has filled its first buffer. */
    public static boolean isLost(SQLException failure) {
        return String.valueOf(failure.getMessage()).endsWith("Invalid result set");
    }

    public GrowlerException explain(SQLException failure, Sql statement) {
        JsonNode error = parse(String.valueOf(failure.getMessage()));
        String message = error.path("exception_message").asText();
        Optional<GrowlerException> raised = RaisedError.decode(message, failure);
        if (raised.isPresent()) {
            return raised.get();
        }
        Matcher locked = LOCKED_SETTING.matcher(message);
        if (locked.find()) {
            return lockedSetting(locked.group(1), failure);
        }
        Matcher depth = DEPTH.matcher(message);
        if (depth.lookingAt()) {
            return new GrowlerException(
                    SqlState.TOO_COMPLEX,
                    String.format(
                            Locale.ROOT,
                            "The statement is past the limit of %,d levels of expressions and queries, with its views and macros written out",
                            Integer.parseInt(depth.group(1))),
                    failure);
        }
        Optional<String> table = tablesByFile.entrySet().stream()
                .filter(file -> message.contains(file.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
        if (table.isPresent()) {
            return new GrowlerException(
                    SqlState.IO_ERROR, "Cannot read table " + table.get() + ": " + message, failure);
        }
        Optional<String> damaged =
                !error.has("position") && DECODING.matcher(message).find()
                        ? findDamaged(tablesByFile.keySet())
                        : Optional.empty();
        if (damaged.isPresent()) {
            return new GrowlerException(
                    SqlState.IO_ERROR,
                    "Cannot read table %s: the file %s is damaged: %s"
                            .formatted(tablesByFile.get(damaged.get()), damaged.get(), message),
                    failure);
        }
        Optional<String> source = MAY_BE_OF_A_FILE.contains(state(error)) ? findSource(error) : Optional.empty();
        if (source.isPresent()) {
            String name = sourcesByFile.getOrDefault(source.get(), source.get());
            return new GrowlerException(
                    SqlState.INVALID_DATA,
                    "Cannot read %s: it is damaged, or uses a part of Parquet that is not supported: %s"
                            .formatted(name, tidy(message).replace(source.get(), name)),
                    failure);
        }
        Optional<Sql.Culprit> culprit = place(error, statement.text()).flatMap(statement::culprit);
        String subject = culprit.flatMap(Sql.Culprit::subject)
                .map(text -> "Cannot store the value in " + text + ": ")
                .orElse("");
        String text = state(error) == SqlState.INTERNAL_ERROR
                ? "DuckDB has met a fault of its own, and this connection must be opened again: " + tidy(message)
                : subject + tidy(message);
        var explained = new GrowlerException(state(error), text, failure);
        return culprit.map(place -> explained.at(place.offset())).orElse(explained);
    }

    /** DuckDB says the same of a setting that SQL may not change, and of one that does not exist. */
    private GrowlerException lockedSetting(String name, SQLException failure) {
        return DuckSettings.unknown(name, duck)
                .orElseGet(() -> new GrowlerException(
                        SqlState.NOT_PERMITTED,
                        "SQL cannot change %s. Give it as a property of the connection, as in --set %s=..."
                                .formatted(name, name),
                        failure));
    }

    /** The Parquet file of a load that cannot be read. An error with a position is the statement's, unless it names one. */
    private Optional<String> findSource(JsonNode error) {
        String message = error.path("exception_message").asText();
        List<String> named =
                sourcesByFile.keySet().stream().filter(message::contains).toList();
        return findDamaged(named.isEmpty() && !error.has("position") ? sourcesByFile.keySet() : named);
    }

    /** DuckDB does not say in which file it met a page that it cannot decode. */
    private Optional<String> findDamaged(Collection<String> files) {
        return duck.firstFailing(
                List.copyOf(files),
                file -> Sql.of(
                        "SELECT max(hash(COLUMNS(*))) FROM read_parquet([{filename: ?}], hive_partitioning = false)",
                        Sql.string(file)));
    }

    private static JsonNode parse(String text) {
        try {
            JsonNode error = JsonUtil.mapper().readTree(text.substring(Math.max(0, text.indexOf('{'))));
            return error.has("exception_message") ? error : plain(text);
        } catch (JsonProcessingException e) {
            return plain(text);
        }
    }

    private static JsonNode plain(String text) {
        return JsonUtil.mapper()
                .createObjectNode()
                .put("exception_message", text.replaceFirst("(?s)\\s*\nLINE \\d+:.*", ""));
    }

    /** Where the error says it is or else, as for a missing file, where the string that it quotes stands. */
    private static Optional<Integer> place(JsonNode error, String sql) {
        if (error.has("position")) {
            byte[] bytes = sql.getBytes(UTF_8);
            int position = Math.min(error.path("position").asInt(), bytes.length);
            return Optional.of(Math.min(new String(bytes, 0, position, UTF_8).length(), sql.length() - 1));
        }
        Matcher quoted = QUOTED.matcher(error.path("exception_message").asText());
        return quoted.find()
                ? Optional.of(sql.indexOf(Sql.string(quoted.group(1)).text())).filter(index -> index >= 0)
                : Optional.empty();
    }

    private static String tidy(String message) {
        String text = CAST_SOURCE.matcher(message).replaceAll("");
        text = HIDDEN_GROUPING.matcher(text).replaceFirst("An aggregate cannot stand here; put it in a subquery");
        text = EXTENSION_ADVICE.matcher(text).replaceFirst(" Only the extensions built into Growler are available");
        text = CANDIDATES
                .matcher(text)
                .replaceFirst(match -> Matcher.quoteReplacement(QUOTED.matcher(match.group(1))
                        .results()
                        .map(candidate -> candidate.group(1))
                        .filter(name -> !name.contains(RowAddress.HIDDEN))
                        .findFirst()
                        .map(name -> ". Did you mean " + name + "?")
                        .orElse("")));
        return text.replaceFirst("(?s)\\s*Stack Trace:.*", "")
                .replace("!\nDid you", ". Did you")
                .replace("Values list \"", "Table \"")
                .strip();
    }

    private static SqlState state(JsonNode error) {
        return switch (Names.fold(error.path("exception_type").asText())) {
            case "parser", "syntax" -> SqlState.SYNTAX_ERROR;
            case "binder" ->
                error.path("error_subtype").asText().equals("COLUMN_NOT_FOUND")
                        ? SqlState.UNKNOWN_COLUMN
                        : SqlState.INVALID_STATEMENT;
            case "catalog" ->
                error.path("exception_message").asText().contains("already exists")
                        ? SqlState.ALREADY_EXISTS
                        : SqlState.UNKNOWN_OBJECT;
            case "conversion" -> SqlState.INVALID_CAST;
            case "out of range", "decimal" -> SqlState.OUT_OF_RANGE;
            case "mismatch type", "invalid type" -> SqlState.TYPE_MISMATCH;
            case "invalid input", "divide by zero" -> SqlState.INVALID_DATA;
            case "constraint" -> SqlState.CONSTRAINT_VIOLATION;
            case "not implemented", "missing extension", "extension autoloading" -> SqlState.NOT_SUPPORTED;
            case "io", "http" -> SqlState.IO_ERROR;
            case "permission" -> SqlState.NOT_PERMITTED;
            case "out of memory" -> SqlState.OUT_OF_MEMORY;
            case "interrupt" -> SqlState.CANCELLED;
            case "internal", "fatal" -> SqlState.INTERNAL_ERROR;
            default -> SqlState.INVALID_STATEMENT;
        };
    }
}
