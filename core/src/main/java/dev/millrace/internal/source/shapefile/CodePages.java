package dev.millrace.internal.source.shapefile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.source.shapes.LayerSource;
import java.nio.charset.Charset;
import java.util.Locale;

/** The charsets that a shapefile can name. */
final class CodePages {
    private CodePages() {}

    /** A .cpg file holds a charset's name, or a number: 1252, ANSI 1252, OEM 850, or 88591 for ISO-8859-1. */
    static Charset ofCpg(String text, LayerSource origin) {
        String number = text.toUpperCase(Locale.ROOT).replaceFirst("^(ANSI|OEM|CP) ?(?=\\d)", "");
        try {
            if (number.matches("8859[-_]?\\d+")) {
                return Charset.forName(number.replaceFirst("8859[-_]?", "ISO-8859-"));
            }
            return number.matches("\\d{3,5}")
                    ? numbered(Integer.parseInt(number))
                    : Charset.forName(text.replace(' ', '-'));
        } catch (IllegalArgumentException unknown) {
            throw MillraceException.failure(origin.name() + ": its .cpg file names the encoding '"
                    + text.substring(0, Math.min(40, text.length()))
                    + "', which is unknown. Name the right one, as in 'encoding: windows-1252'.");
        }
    }

    /** The charset that the language byte of a .dbf file stands for. */
    static Charset ofLanguage(int language) {
        return numbered(
                switch (language) {
                    case 0x01, 0x09, 0x0B, 0x0D, 0x0F, 0x11, 0x15, 0x18, 0x19, 0x1B -> 437;
                    case 0x02, 0x0A, 0x0E, 0x10, 0x12, 0x14, 0x16, 0x1A, 0x1D, 0x25, 0x37 -> 850;
                    case 0x03, 0x57, 0x58, 0x59 -> 1252;
                    case 0x08, 0x17, 0x66 -> 865;
                    case 0x13, 0x7B -> 932;
                    case 0x1C, 0x6C -> 863;
                    case 0x1F, 0x22, 0x23, 0x40, 0x64, 0x87 -> 852;
                    case 0x24 -> 860;
                    case 0x26, 0x65 -> 866;
                    case 0x4D, 0x7A -> 936;
                    case 0x4E, 0x79 -> 949;
                    case 0x4F, 0x78 -> 950;
                    case 0x50, 0x7C -> 874;
                    case 0x67 -> 861;
                    case 0x6A, 0x86 -> 737;
                    case 0x6B, 0x88 -> 857;
                    case 0x7D -> 1255;
                    case 0x7E -> 1256;
                    case 0xC8 -> 1250;
                    case 0xC9 -> 1251;
                    case 0xCA -> 1254;
                    case 0xCB -> 1253;
                    case 0xCC -> 1257;
                    default -> 65001;
                });
    }

    private static Charset numbered(int page) {
        return switch (page) {
            case 65001 -> UTF_8;
            // Java's "cp" names for these are IBM's, which differ from Windows's.
            case 874, 932, 936, 949, 950 -> Charset.forName("ms" + page);
            default -> Charset.forName(page / 100 == 285 || page == 28605 ? "ISO-8859-" + (page - 28590) : "cp" + page);
        };
    }
}
