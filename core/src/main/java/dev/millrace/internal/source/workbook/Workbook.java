package dev.millrace.internal.source.workbook;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.base.workbook.CellEscapes;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.apache.poi.ooxml.POIXMLException;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.openxml4j.exceptions.OpenXML4JException;
import org.apache.poi.openxml4j.exceptions.OpenXML4JRuntimeException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.apache.poi.openxml4j.opc.PackageRelationship;
import org.apache.poi.openxml4j.opc.PackageRelationshipCollection;
import org.apache.poi.openxml4j.opc.PackageRelationshipTypes;
import org.apache.poi.openxml4j.opc.PackagingURIHelper;
import org.apache.poi.xssf.usermodel.XSSFRelation;
import org.apache.xmlbeans.SimpleValue;
import org.apache.xmlbeans.XmlException;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTNumFmt;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTStylesheet;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTWorkbook;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTWorkbookPr;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTXf;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.STSheetState;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.StyleSheetDocument;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.WorkbookDocument;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;

/** The sheets of a workbook, and all that their cells refer to, as Apache POI's event model gives them. */
final class Workbook {
    /** @param id that of the workbook's link to it */
    record Sheet(String name, String id, boolean isHidden) {}

    private interface Reading<T> {
        T get() throws IOException, OpenXML4JException, SAXException, XmlException;
    }

    private final String name;
    private final PackagePart mainPart;
    private final List<Sheet> sheets;

    /** The shared strings, as {@link CellField}s. */
    private final List<String> strings;

    /** The format of each style. */
    private final List<CellFormat> formats;

    private final DateSystem dates;
    private final boolean awaitsCalculation;

    Workbook(String name, WorkbookArchive archive) {
        archive.checkSize(archive.statedBytes());
        this.name = name;
        OPCPackage parts = read(name, "its list of parts", () -> open(name, archive));
        this.mainPart = read(name, "its list of parts", () -> mainPart(parts));
        CTWorkbook main = read(name, "its list of sheets", () -> readMain(mainPart));
        this.sheets = read(name, "its list of sheets", () -> sheetsOf(main));
        this.dates = read(name, "its settings", () -> datesOf(main));
        this.awaitsCalculation = read(
                name,
                "its settings",
                () -> main.isSetCalcPr() && main.getCalcPr().getFullCalcOnLoad());
        this.strings = read(name, "its shared strings", () -> readStrings(mainPart));
        this.formats = read(name, "its styles", () -> readFormats(mainPart));
    }

    private static <T> T read(String file, String part, Reading<T> reading) {
        try {
            return reading.get();
        } catch (IOException
                | OpenXML4JException
                | SAXException
                | XmlException
                | POIXMLException
                | OpenXML4JRuntimeException
                | IllegalArgumentException
                | DateTimeException e) {
            throw WorkbookArchive.unreadable(file, "in " + part + ", " + e.getMessage());
        }
    }

    /** The package holds nothing open but the archive. */
    private static OPCPackage open(String name, WorkbookArchive archive) throws OpenXML4JException {
        if (archive.getEntry("[Content_Types].xml") == null || archive.getEntry("xl/workbook.bin") != null) {
            throw MillraceException.failure(
                    name + " is a zip archive of another kind, such as .ods or .xlsb. Save it as .xlsx.");
        }
        return OPCPackage.open(archive);
    }

    private static PackagePart mainPart(OPCPackage parts) {
        return link(parts.getRelationships(), PackageRelationshipTypes.CORE_DOCUMENT)
                .flatMap(Workbook::target)
                .orElseThrow(() -> new IllegalArgumentException("the workbook itself is missing"));
    }

    private static Optional<PackageRelationship> link(PackageRelationshipCollection links, String type) {
        return StreamSupport.stream(links.spliterator(), false)
                .filter(link ->
                        StrictNames.transitional(link.getRelationshipType()).equals(type))
                .findFirst();
    }

    private static Optional<PackagePart> target(PackageRelationship link) {
        try {
            return Optional.ofNullable(
                    link.getPackage().getPart(PackagingURIHelper.createPartName(link.getTargetURI())));
        } catch (InvalidFormatException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static InputStream contents(Optional<PackageRelationship> link) throws IOException {
        return link.flatMap(Workbook::target)
                .orElseThrow(() -> new IllegalArgumentException("the part is missing"))
                .getInputStream();
    }

    private static CTWorkbook readMain(PackagePart main) throws IOException, XmlException {
        try (InputStream xml = main.getInputStream()) {
            return WorkbookDocument.Factory.parse(xml, StrictNames.options()).getWorkbook();
        }
    }

    /** A module of macros is listed among the sheets, with no link. */
    private static List<Sheet> sheetsOf(CTWorkbook main) {
        return main.getSheets() == null
                ? List.of()
                : main.getSheets().getSheetList().stream()
                        .filter(sheet -> sheet.getName() != null
                                && sheet.getId() != null
                                && !sheet.getId().isEmpty())
                        .map(sheet -> new Sheet(
                                CellEscapes.unescape(sheet.getName()),
                                sheet.getId(),
                                !STSheetState.VISIBLE.equals(sheet.getState())))
                        .toList();
    }

    /** LibreOffice has no 29 February 1900, and not every version of it says so. */
    private static DateSystem datesOf(CTWorkbook main) {
        CTWorkbookPr settings = main.isSetWorkbookPr() ? main.getWorkbookPr() : main.addNewWorkbookPr();
        if (settings.getDate1904()) {
            return DateSystem.FROM_1904;
        }
        boolean isFromCalc =
                main.isSetFileVersion() && "Calc".equals(main.getFileVersion().getAppName());
        boolean lacksFalseDay = settings.selectAttribute("", "dateCompatibility") instanceof SimpleValue flag
                && flag.getStringValue().matches("0|false");
        return isFromCalc || lacksFalseDay ? DateSystem.FROM_1899 : DateSystem.FROM_1900;
    }

    /** Some programs that write all text inline still link to shared strings, which they leave out. */
    private static List<String> readStrings(PackagePart main) throws IOException, OpenXML4JException, SAXException {
        Optional<PackagePart> part = link(main.getRelationships(), XSSFRelation.SHARED_STRINGS.getRelation())
                .flatMap(Workbook::target);
        SharedFields table = new SharedFields();
        if (part.isPresent()) {
            try (InputStream xml = part.get().getInputStream()) {
                parse(xml, table);
            }
        }
        return table.fields();
    }

    private static List<CellFormat> readFormats(PackagePart main) throws IOException, OpenXML4JException, XmlException {
        Optional<PackageRelationship> link = link(main.getRelationships(), XSSFRelation.STYLES.getRelation());
        if (link.isEmpty()) {
            return List.of();
        }
        try (InputStream xml = contents(link)) {
            return formatsOf(
                    StyleSheetDocument.Factory.parse(xml, StrictNames.options()).getStyleSheet());
        }
    }

    private static List<CellFormat> formatsOf(CTStylesheet styles) {
        Map<Long, String> codes = new HashMap<>();
        if (styles.isSetNumFmts()) {
            for (CTNumFmt format : styles.getNumFmts().getNumFmtArray()) {
                codes.put(format.getNumFmtId(), format.getFormatCode());
            }
        }
        List<CTXf> cells = styles.isSetCellXfs() ? List.of(styles.getCellXfs().getXfArray()) : List.of();
        return Lists.map(cells, style -> {
            String code = codes.get(style.getNumFmtId());
            return code == null ? CellFormat.builtIn((int) style.getNumFmtId()) : CellFormat.ofCode(code);
        });
    }

    /** Uses the JDK's own parser, whichever Spark or a program has put on the class path. */
    static void parse(InputStream xml, ContentHandler handler) throws IOException, SAXException {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            SAXParser parser = factory.newSAXParser();
            parser.setProperty("jdk.xml.maxElementDepth", "100");
            // With no DOCTYPE, these limits would only count each &amp; of a large sheet.
            parser.setProperty("jdk.xml.totalEntitySizeLimit", "0");
            parser.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
            XMLReader reader = new StrictNames(parser.getXMLReader());
            reader.setContentHandler(handler);
            reader.parse(new InputSource(xml));
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    List<Sheet> sheets() {
        return sheets;
    }

    /** Hands over each row that has a value, for as long as that returns true. */
    SheetParser.Findings read(Sheet sheet, Predicate<SheetRow> takesRow) {
        return read(name, "the sheet '" + Words.printable(sheet.name()) + "'", () -> {
            try (InputStream xml = contents(Optional.ofNullable(mainPart.getRelationship(sheet.id())))) {
                return new SheetParser(this, takesRow).parse(xml);
            }
        });
    }

    String sharedString(int index) {
        if (index < 0 || index >= strings.size()) {
            throw new IllegalArgumentException("a cell refers to a string that the workbook lacks");
        }
        return strings.get(index);
    }

    CellFormat format(int style) {
        return style >= 0 && style < formats.size() ? formats.get(style) : CellFormat.NUMBER;
    }

    DateSystem dates() {
        return dates;
    }

    /** Whether it asks for its formulas to be calculated when it is opened, as those that libraries write do. */
    boolean awaitsCalculation() {
        return awaitsCalculation;
    }
}
