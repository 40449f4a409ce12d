package dev.growler.executor.input.rows;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.Names;
import dev.growler.executor.input.value.Value;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** Spells out the cells of a sheet. Dates and codes are stored as numbers there, and only their format tells. */
final class SheetCells {
    static final Value.Scalar EMPTY = new Value.Scalar(Value.Kind.CELL, "");

    private static final Pattern DECORATION = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|;.*");
    private static final Pattern ESCAPE = Pattern.compile("_x(00[01]\\p{XDigit}|005[fF])_");
    private static final long MILLIS_A_DAY = 86_400_000;
    private static final int LAST_DAY = 2_958_465;

    /** Excel counts a 29 February 1900, which never was. */
    private static final int PHANTOM_DAY = 60;

    private enum Style {
        NUMBER,
        CODE,
        DATE,
        TIMESTAMP,
        TIME
    }

    private final boolean from1904;
    private final Map<String, Style> styles = new HashMap<>();

    SheetCells(boolean from1904) {
        this.from1904 = from1904;
    }

    Value.Scalar valueOf(@Nullable Cell cell) {
        if (cell == null) {
            return EMPTY;
        } else if (cell.getValue() instanceof BigDecimal number) {
            return number(
                    number,
                    requireNonNullElse(cell.getDataFormatId(), 0),
                    requireNonNullElse(cell.getDataFormatString(), ""));
        } else if (cell.getValue() instanceof Boolean truth) {
            return new Value.Scalar(Value.Kind.LITERAL, truth.toString());
        }
        String text = cell.getValue() != null ? cell.getValue().toString() : requireNonNullElse(cell.getRawValue(), "");
        if (text.isEmpty() && cell.getFormula() != null && cell.getValue() == null) {
            // A formula that was never computed must not pass for an empty cell.
            return text("=" + cell.getFormula());
        }
        return text(ESCAPE.matcher(text)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16)))));
    }

    private Value.Scalar number(BigDecimal stored, int formatId, String format) {
        // Excel writes 17 digits of a double, such as 12.300000000000001.
        BigDecimal number =
                (stored.scale() > 0 ? BigDecimal.valueOf(stored.doubleValue()) : stored).stripTrailingZeros();
        String digits = Math.abs(number.scale()) > 30 ? number.toString() : number.toPlainString();
        Style style = styles.computeIfAbsent(formatId + format, key -> style(formatId, format));
        double days = number.doubleValue();
        if (style == Style.CODE && days >= 0 && number.scale() <= 0) {
            return text("0".repeat(Math.max(0, format.length() - digits.length())) + digits);
        } else if (style == Style.NUMBER || style == Style.CODE || days < 0 || days > LAST_DAY) {
            return new Value.Scalar(Value.Kind.LITERAL, digits);
        }
        LocalDate epoch = from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < PHANTOM_DAY ? 31 : 30);
        long millis = Math.round(days * MILLIS_A_DAY);
        LocalDateTime moment = epoch.atStartOfDay().plus(Duration.ofMillis(millis));
        if (style == Style.TIME) {
            String time = DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
            return text(millis < MILLIS_A_DAY ? time : Duration.ofMillis(millis).toHours() + time.substring(2));
        }
        return text(
                style == Style.DATE && millis % MILLIS_A_DAY == 0
                        ? moment.toLocalDate().toString()
                        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' '));
    }

    private static Style style(int id, String format) {
        String codes = DECORATION.matcher(Names.fold(format)).replaceAll("");
        boolean time = codes.contains("h") || codes.contains("s");
        // These built-in formats are East Asian dates, for which a workbook stores no pattern.
        boolean eastern = format.isEmpty() && ((id >= 27 && id <= 36) || (id >= 50 && id <= 58));
        if (eastern || codes.contains("y") || codes.contains("d") || (codes.contains("m") && !time)) {
            return time ? Style.TIMESTAMP : Style.DATE;
        }
        return time ? Style.TIME : format.matches("00+") ? Style.CODE : Style.NUMBER;
    }

    private static Value.Scalar text(String text) {
        return new Value.Scalar(Value.Kind.CELL, text);
    }
}
