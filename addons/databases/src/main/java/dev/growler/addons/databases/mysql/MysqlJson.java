package dev.growler.addons.databases.mysql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Locale;

/** One spelling for a JSON value. A query's and the log's differ in their spaces and their fractions. */
final class MysqlJson {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
    private static final int PLAIN_DIGITS = 20;

    private static final class AsTheServerPrints extends JsonStringFormatter {
        @Override
        public void value(double number) {
            var shortest = new BigDecimal(NumberOutput.toString(number, true));
            value(shortest.setScale(Math.max(1, shortest.scale())));
        }

        @Override
        public void valueDatetime(int year, int month, int day, int hour, int minute, int second, int micros) {
            value(String.format(
                    Locale.ROOT, "%04d-%02d-%02d %02d:%02d:%02d.%06d", year, month, day, hour, minute, second, micros));
        }

        @Override
        public void valueTime(int hour, int minute, int second, int micros) {
            value(String.format(Locale.ROOT, "%02d:%02d:%02d.%06d", hour, minute, second, micros));
        }

        @Override
        public void valueOpaque(ColumnType type, byte[] bytes) {
            value("base64:type" + type.getCode() + ":"
                    + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes));
        }
    }

    private MysqlJson() {}

    /** The log has the server's binary form, in which no bytes at all stand for JSON's null. */
    static String decode(byte[] binary) {
        if (binary.length == 0) {
            return "null";
        }
        var text = new AsTheServerPrints();
        try {
            JsonBinary.parse(binary, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.getString();
    }

    static String compact(String json) {
        var text = new StringWriter();
        try (JsonParser in = JSON.createParser(json);
                JsonGenerator out = JSON.createGenerator(text)) {
            while (in.nextToken() != null) {
                if (in.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
                    BigDecimal number = in.getDecimalValue().stripTrailingZeros();
                    out.writeNumber(
                            number.scale() <= 0 && number.scale() > -PLAIN_DIGITS ? number.setScale(1) : number);
                } else {
                    out.copyCurrentEvent(in);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
