package dev.growler.formats.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.growler.formats.value.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;

/**
 * A cursor over the elements of one XML file in a workbook. It ignores namespaces, in which Strict workbooks differ from
 * others. The message of each failure is meant for the user.
 */
final class XmlPart implements AutoCloseable {
    private static final XMLInputFactory PARSERS = parsers();

    private final String part;
    private final Bytes bytes;
    private final XMLStreamReader xml;
    private int depth;

    /** The cursor starts at the root element. */
    XmlPart(String part, InputStream unpacked, long checksum) throws IOException {
        this.part = part;
        this.bytes = new Bytes(unpacked, checksum);
        try {
            this.xml = PARSERS.createXMLStreamReader(bytes);
        } catch (XMLStreamException e) {
            throw damage(e);
        }
        while (depth == 0) {
            if (advance() == XMLStreamConstants.END_DOCUMENT) {
                throw new IOException("its part %s is empty".formatted(part));
            }
        }
    }

    private static XMLInputFactory parsers() {
        var factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        return factory;
    }

    /** The depth of the current element. The root has 1. */
    int depth() {
        return depth;
    }

    /** Moves to the next child of the open element at that depth. Returns false at that element's end. */
    boolean nextChild(int parent) throws IOException {
        while (depth >= parent) {
            if (advance() == XMLStreamConstants.START_ELEMENT && depth == parent + 1) {
                return true;
            }
        }
        return false;
    }

    /** Likewise, but passes over children with other names. */
    boolean nextChild(int parent, String name) throws IOException {
        while (nextChild(parent)) {
            if (name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    String name() {
        return xml.getLocalName();
    }

    /** Empty if the current element lacks the attribute. */
    String attribute(String name) {
        return requireNonNullElse(xml.getAttributeValue(null, name), "");
    }

    /** Reads the text of the current element, up to its end. */
    String text() throws IOException {
        var text = new StringBuilder();
        int element = depth;
        while (depth >= element) {
            int event = advance();
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                append(text, xml.getText());
            }
        }
        return text.toString();
    }

    /** Adds to the text of a cell, within the limit. */
    static void append(StringBuilder text, String more) throws IOException {
        if (text.append(more).length() > Limits.ROW_CHARS) {
            throw new IOException(Limits.ROW_TOO_LONG);
        }
    }

    /** Reads to the end of the part, where its checksum is compared. */
    void finish() throws IOException {
        int event;
        do {
            event = advance();
        } while (event != XMLStreamConstants.END_DOCUMENT);
    }

    private int advance() throws IOException {
        try {
            bytes.sinceEvent = 0;
            int event = xml.next();
            if (event == XMLStreamConstants.END_ELEMENT) {
                depth--;
            } else if (event == XMLStreamConstants.START_ELEMENT && ++depth > Limits.DEPTH) {
                throw new IOException("its part %s is nested more than %s levels deep".formatted(part, Limits.DEPTH));
            }
            return event;
        } catch (XMLStreamException e) {
            throw damage(e);
        }
    }

    private IOException damage(XMLStreamException cause) {
        return new IOException(
                bytes.sinceEvent > Bytes.MOST_PER_EVENT
                        ? Limits.ROW_TOO_LONG
                        : "its part %s is damaged".formatted(part),
                cause);
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    /** The unpacked bytes. Neither the archive's reader checks their sum, nor the parser the length of a text. */
    private static final class Bytes extends CheckedInputStream {
        static final long MOST_PER_EVENT = 4L * Limits.ROW_CHARS;

        private final long expected;
        long sinceEvent;

        Bytes(InputStream unpacked, long expected) {
            super(unpacked, new CRC32());
            this.expected = expected;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            sinceEvent += count;
            if (sinceEvent > MOST_PER_EVENT) {
                throw new IOException(Limits.ROW_TOO_LONG);
            } else if (count < 0 && getChecksum().getValue() != expected) {
                throw new IOException("The checksum differs");
            }
            return count;
        }
    }
}
