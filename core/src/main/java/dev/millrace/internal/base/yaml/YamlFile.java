package dev.millrace.internal.base.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.internal.base.text.Words;
import dev.millrace.result.SourceLocation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Reads a YAML file into a tree of nodes. */
public final class YamlFile {
    static final int MAX_BYTES = 2_000_000;

    private YamlFile() {}

    public static YamlNode read(Path file, Diagnostics mistakes) {
        String name = file.toString();
        try {
            String text = text(file);
            // With a smaller buffer, a long value is copied again for each piece of it.
            LoadSettings settings =
                    LoadSettings.builder().setBufferSize(text.length() + 1).build();
            return new YamlTreeBuilder(name, new ParserImpl(settings, new StreamReader(settings, text)))
                    .document()
                    .map(root -> YamlNode.of(root, mistakes))
                    .orElseThrow(() -> MillraceException.mistake(
                            new SourceLocation(name, 1, 1), "the file is empty. A pipeline needs 'tables'."));
        } catch (MarkedYamlEngineException e) {
            Optional<Mark> mark = e.getProblemMark();
            String line = mark.map(at -> at.createSnippet(0, Integer.MAX_VALUE)).orElse("");
            // The parser's message may quote the line that it stopped on.
            String problem = SecretMasker.mentionsLogin(line) ? "" : ": " + e.getProblem();
            throw MillraceException.mistake(
                    place(name, mark), "this is not valid YAML" + problem + ". " + remedy(line));
        } catch (YamlEngineException e) {
            throw MillraceException.mistake(name + " is not valid YAML: " + e.getMessage());
        } catch (CharacterCodingException e) {
            throw MillraceException.mistake(name + " is not UTF-8 text. Save it as UTF-8.");
        } catch (NoSuchFileException e) {
            throw MillraceException.mistake("there is no pipeline file " + name + ".");
        } catch (IOException e) {
            throw MillraceException.mistake("cannot read the pipeline file " + name + ": " + e.getMessage());
        }
    }

    private static String text(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw MillraceException.mistake(
                        file + " has more than " + Words.count(MAX_BYTES, "byte")
                                + ", the limit for a pipeline file. If it holds data, 'millrace init' writes a pipeline for it.");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        }
    }

    private static String remedy(String line) {
        if (line.startsWith("```")) {
            return "Remove the lines of ``` around the pipeline.";
        }
        if (line.matches("(?s) *\\t.*")) {
            return "Indent with spaces, not tabs.";
        }
        return YamlTreeBuilder.LOOKALIKE_SPACE.matcher(line).find()
                ? YamlTreeBuilder.LOOKALIKE_SPACE_REMEDY
                : "Check the indentation, and put quotes around a value that holds any of : # { } [ ] , * &";
    }

    static SourceLocation place(String file, Optional<Mark> mark) {
        return mark.map(at -> new SourceLocation(file, at.getLine() + 1, at.getColumn() + 1))
                .orElse(new SourceLocation(file, 1, 1));
    }
}
