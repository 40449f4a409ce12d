package dev.growler.formats.file;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Envelope;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.value.Numeral;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A user's {@link FileOptions}, checked and parsed. A quote, escape or comment is one character, or empty for none. */
public record ReadOptions(
        Envelope envelope,
        Optional<InputFormat> format,
        Optional<String> delimiter,
        Optional<String> quote,
        Optional<String> escape,
        Optional<String> comment,
        Optional<Boolean> header,
        Optional<Long> skip,
        Optional<Boolean> skipEmptyRows,
        Optional<Charset> encoding,
        Optional<DatePattern> dateFormat,
        Optional<Numeral.Mark> decimalMark,
        Optional<List<String>> nulls,
        Optional<String> sheet) {

    public static ReadOptions of(FileOptions given) {
        if (given.skip().orElse(0L) < 0) {
            throw invalid("skip", given.skip().get().toString(), "give the number of lines above the header");
        }
        var options = new ReadOptions(
                given.envelope(),
                given.format().map(ReadOptions::format),
                given.delimiter().map(ReadOptions::delimiter),
                given.quote().map(text -> character("quote", text)),
                given.escape().map(text -> character("escape", text)),
                given.comment().map(text -> character("comment", text)),
                given.header(),
                given.skip(),
                given.skipEmptyRows(),
                given.encoding().map(ReadOptions::encoding),
                given.dateFormat().map(DatePattern::of),
                given.decimalSeparator().map(ReadOptions::mark),
                given.nulls(),
                given.sheet());
        options.requireDistinctCharacters();
        return options;
    }

    /** Whether the delimiter is free of the characters that the options give another meaning. */
    public boolean allowsDelimiter(String candidate) {
        return Stream.of(quote, escape, comment)
                .flatMap(Optional::stream)
                .noneMatch(character -> !character.isEmpty() && candidate.contains(character));
    }

    private void requireDistinctCharacters() {
        if (delimiter.isPresent() && !allowsDelimiter(delimiter.get())) {
            throw invalid("delimiter", delimiter.get(), "it must differ from quote, escape and comment");
        }
        String start = comment.orElse("");
        if (!start.isEmpty() && (start.equals(quote.orElse("\"")) || start.equals(escape.orElse("")))) {
            throw invalid("comment", start, "it must differ from quote and escape");
        }
    }

    /** An option that no file has a use for is a mistake about the files. */
    public void requireUseIn(List<SourceFile> files) {
        Predicate<InputFormat> tabular = kind -> kind.isDelimited() || kind == InputFormat.XLSX;
        Predicate<InputFormat> spelled = kind -> kind != InputFormat.PARQUET;
        requireUse(files, delimiter, "delimiter", InputFormat::isDelimited, "CSV and TSV");
        requireUse(files, quote, "quote", InputFormat::isDelimited, "CSV and TSV");
        requireUse(files, escape, "escape", InputFormat::isDelimited, "CSV and TSV");
        requireUse(files, comment, "comment", InputFormat::isDelimited, "CSV and TSV");
        requireUse(files, skipEmptyRows, "skip_empty_rows", InputFormat::isDelimited, "CSV and TSV");
        requireUse(files, header, "header", tabular, "CSV, TSV and xlsx");
        requireUse(files, skip, "skip", tabular, "CSV, TSV and xlsx");
        requireUse(files, encoding, "encoding", kind -> kind.isDelimited() || kind.isJson(), "CSV, TSV and JSON");
        requireUse(files, dateFormat, "date_format", spelled, "CSV, TSV, JSON and xlsx");
        requireUse(files, decimalMark, "decimal_separator", spelled, "CSV, TSV, JSON and xlsx");
        requireUse(files, nulls, "null", spelled, "CSV, TSV, JSON and xlsx");
        requireUse(files, sheet, "sheet", kind -> kind == InputFormat.XLSX, "xlsx");
    }

    /** The texts that stand for NULL in a cell. */
    public List<String> nullCells() {
        return nulls.orElse(List.of(""));
    }

    static GrowlerException invalid(String option, String value, String advice) {
        return new GrowlerException(
                SqlState.INVALID_ARGUMENT, "Cannot use '%s' as %s: %s".formatted(value, option, advice));
    }

    private static void requireUse(
            List<SourceFile> files, Optional<?> option, String name, Predicate<InputFormat> uses, String formats) {
        if (option.isPresent()
                && !files.isEmpty()
                && files.stream().map(SourceFile::format).noneMatch(uses)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "The option %s is for %s files, and %s is not one. Leave it out, or give format"
                            .formatted(name, formats, files.get(0).path()));
        }
    }

    private static InputFormat format(String name) {
        return InputFormat.named(name)
                .orElseThrow(() -> invalid("format", name, "choose csv, tsv, json, jsonl, parquet or xlsx"));
    }

    private static String delimiter(String text) {
        if (text.isEmpty() || text.chars().anyMatch(c -> c == '"' || c == '\n' || c == '\r')) {
            throw invalid("delimiter", text, "give one or more characters, without a quote or a line break");
        }
        return text.equals("\\t") || Names.match(text, "tab") ? "\t" : text;
    }

    private static String character(String option, String text) {
        if (text.length() > 1 || text.chars().anyMatch(c -> c <= ' ' || c == ',')) {
            throw invalid(option, text, "give one character that is no comma or space, or '' for none");
        }
        return text;
    }

    private static Charset encoding(String name) {
        try {
            return Charset.forName(Names.match(name, "latin-1") ? "latin1" : name);
        } catch (IllegalArgumentException e) {
            throw invalid("encoding", name, "give a name such as utf-8, utf-16le, windows-1252 or shift_jis");
        }
    }

    private static Numeral.Mark mark(String text) {
        return switch (text) {
            case "." -> Numeral.Mark.POINT;
            case "," -> Numeral.Mark.COMMA;
            default -> throw invalid("decimal_separator", text, "give '.' or ','");
        };
    }
}
