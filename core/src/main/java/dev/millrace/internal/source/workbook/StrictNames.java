package dev.millrace.internal.source.workbook;

import java.util.Map;
import org.apache.poi.ooxml.POIXMLTypeLoader;
import org.apache.poi.xssf.usermodel.XSSFRelation;
import org.apache.xmlbeans.XmlOptions;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.XMLFilterImpl;

/** Gives the XML of a Strict Open XML workbook the namespaces of the usual, Transitional kind, which alone POI knows. */
final class StrictNames extends XMLFilterImpl {
    private static final String STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships";
    private static final String LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final Map<String, String> NAMESPACES =
            Map.of("http://purl.oclc.org/ooxml/spreadsheetml/main", XSSFRelation.NS_SPREADSHEETML, STRICT_LINKS, LINKS);

    StrictNames(XMLReader parser) {
        super(parser);
    }

    /** For a part that is parsed whole. */
    static XmlOptions options() {
        return new XmlOptions(POIXMLTypeLoader.DEFAULT_XML_OPTIONS).setLoadSubstituteNamespaces(NAMESPACES);
    }

    /** The type of a link between parts. */
    static String transitional(String type) {
        return type.replace(STRICT_LINKS, LINKS);
    }

    @Override
    public void startElement(String uri, String element, String qualified, Attributes attributes) throws SAXException {
        super.startElement(NAMESPACES.getOrDefault(uri, uri), element, qualified, attributes);
    }

    @Override
    public void endElement(String uri, String element, String qualified) throws SAXException {
        super.endElement(NAMESPACES.getOrDefault(uri, uri), element, qualified);
    }
}
