package dev.growler.formats.rows;

import dev.growler.common.Names;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** An open xlsx workbook: its sheets, and the texts and formats that they share. */
final class Workbook {
    record Sheet(String name, boolean visible, String part) {}

    /** A link from one part to another. The type is the last word of its URI, which Strict workbooks have too. */
    private record Relation(String id, String type, String part) {}

    private final ZipFile zip;
    private final Map<String, ZipArchiveEntry> parts = new HashMap<>();
    private final List<Sheet> sheets = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();
    private final Map<String, CellFormat> formats = new HashMap<>();
    private boolean from1904;
    private boolean storesZeros;

    interface Use<T> {
        T of(Workbook book) throws IOException;
    }

    /** The message of each failure is meant for the user. */
    static <T> T open(Path path, Use<T> use) throws IOException {
        try (ZipFile zip = unzip(path)) {
            return use.of(new Workbook(zip));
        }
    }

    private static ZipFile unzip(Path path) throws IOException {
        try {
            return ZipFile.builder().setPath(path).get();
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException("it is cut short, or is no ZIP archive", e);
        }
    }

    private Workbook(ZipFile zip) throws IOException {
        this.zip = zip;
        for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
            parts.put(Names.fold(resolve("/", entry.getName())), entry);
        }
        String main = target(relations("/"), "officeDocument", "/xl/workbook.xml");
        List<Relation> relations = relations(main);
        readSheets(main, relations);
        readTexts(target(relations, "sharedStrings", resolve(main, "sharedStrings.xml")));
        readFormats(target(relations, "styles", resolve(main, "styles.xml")));
    }

    /** There is at least one. */
    List<Sheet> sheets() {
        return sheets;
    }

    /** The shared texts, to which cells refer by index. */
    List<String> texts() {
        return texts;
    }

    /** The format of a cell with this style, which is an index or else empty. */
    CellFormat format(String style) {
        return formats.getOrDefault(style.isEmpty() ? "0" : style, CellFormat.GENERAL);
    }

    /** Whether dates count their days from 1904, and not from 1900. */
    boolean from1904() {
        return from1904;
    }

    /** Whether it is as XlsxWriter left it, which stores 0 for a formula and asks the next program to calculate it. */
    boolean storesZeros() {
        return storesZeros;
    }

    XmlPart read(String part) throws IOException {
        ZipArchiveEntry entry = parts.get(Names.fold(part));
        if (entry == null) {
            throw new IOException("its part %s is missing".formatted(part));
        } else if (!zip.canReadEntryData(entry)) {
            throw new IOException("its part %s is encrypted, or has an unsupported compression".formatted(part));
        }
        return new XmlPart(part, zip.getInputStream(entry), entry.getCrc());
    }

    private interface ElementReader {
        void read(XmlPart xml) throws IOException;
    }

    /** Reads each child of a part's root. A part that is missing has none. */
    private void forEachElement(String part, ElementReader reader) throws IOException {
        if (parts.containsKey(Names.fold(part))) {
            try (XmlPart xml = read(part)) {
                while (xml.nextChild(1)) {
                    reader.read(xml);
                }
                xml.finish();
            }
        }
    }

    private List<Relation> relations(String part) throws IOException {
        var relations = new ArrayList<Relation>();
        forEachElement(
                resolve(part, "_rels/" + lastWord(part) + ".rels"),
                xml -> relations.add(new Relation(
                        xml.attribute("Id"), lastWord(xml.attribute("Type")), resolve(part, xml.attribute("Target")))));
        return relations;
    }

    private void readSheets(String main, List<Relation> relations) throws IOException {
        var targets = new HashMap<String, String>();
        relations.forEach(relation -> targets.put(relation.id(), relation.part()));
        forEachElement(main, xml -> {
            if (xml.name().equals("workbookPr")) {
                from1904 = List.of("1", "true").contains(xml.attribute("date1904"));
            } else if (xml.name().equals("calcPr")) {
                storesZeros = xml.attribute("calcId").equals("124519")
                        && xml.attribute("fullCalcOnLoad").equals("1");
            } else if (xml.name().equals("sheets")) {
                while (xml.nextChild(2, "sheet")) {
                    String name = xml.attribute("name");
                    boolean visible = !List.of("hidden", "veryHidden").contains(xml.attribute("state"));
                    String part = targets.get(xml.attribute("id"));
                    if (part != null) {
                        sheets.add(new Sheet(name, visible, part));
                    } else if (visible) {
                        // Excel lists old macro modules as hidden sheets without a part.
                        throw new IOException("nothing says where its sheet '%s' is stored".formatted(name));
                    }
                }
            }
        });
        if (sheets.isEmpty()) {
            throw new IOException("it has no sheets");
        }
    }

    private void readTexts(String part) throws IOException {
        forEachElement(part, xml -> {
            if (xml.name().equals("si")) {
                texts.add(SheetCells.richText(xml));
            }
        });
    }

    private void readFormats(String part) throws IOException {
        var patterns = new HashMap<String, CellFormat>();
        var ids = new ArrayList<String>();
        forEachElement(part, xml -> {
            String list = xml.name();
            while (xml.nextChild(2)) {
                if (list.equals("numFmts")) {
                    patterns.put(xml.attribute("numFmtId"), CellFormat.of(xml.attribute("formatCode")));
                } else if (list.equals("cellXfs")) {
                    ids.add(xml.attribute("numFmtId"));
                }
            }
        });
        for (String id : ids) {
            formats.put(String.valueOf(formats.size()), patterns.computeIfAbsent(id, CellFormat::builtIn));
        }
    }

    private static String target(List<Relation> relations, String type, String usual) {
        return relations.stream()
                .filter(relation -> relation.type().equals(type))
                .map(Relation::part)
                .findFirst()
                .orElse(usual);
    }

    private static String lastWord(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The absolute name of a part. Writers differ in their slashes, and in whether they escape spaces. */
    private static String resolve(String base, String target) throws IOException {
        try {
            String path = target.replace('\\', '/').replace("%20", " ");
            String absolute = path.startsWith("/") ? path : base.substring(0, base.lastIndexOf('/') + 1) + path;
            return new URI(null, "", absolute, null, null).normalize().getPath();
        } catch (URISyntaxException e) {
            throw new IOException("it names a part '%s', which cannot exist".formatted(target), e);
        }
    }
}
