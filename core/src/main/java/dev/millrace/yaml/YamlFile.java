package dev.millrace.yaml;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Mistakes;
import dev.millrace.error.Place;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Reads a YAML file into a tree of nodes. */
public final class YamlFile {
    private YamlFile() {}

    public static Node read(Path file, Mistakes mistakes) {
        String name = file.toString();
        LoadSettings settings =
                LoadSettings.builder().setSchema(new FailsafeSchema()).build();
        try {
            return new Compose(settings)
                    .composeString(Files.readString(file))
                    .map(root -> new Node(root, name, Params.NONE, mistakes))
                    .orElseThrow(() -> MillraceException.mistake(
                            new Place(name, 1, 1), "the file is empty. A pipeline needs 'tables'."));
        } catch (MarkedYamlEngineException e) {
            throw MillraceException.mistake(
                    place(name, e.getProblemMark()),
                    "this is not valid YAML: " + e.getProblem()
                            + ". Check the indentation, and put quotes around a value that holds any of : # { } [ ] , * &");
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

    static Place place(String file, Optional<Mark> mark) {
        return mark.map(at -> new Place(file, at.getLine() + 1, at.getColumn() + 1))
                .orElse(new Place(file, 1, 1));
    }
}
