package dev.millrace.client;

import static dev.millrace.internal.source.shapes.TestShapefile.shape;
import static dev.millrace.internal.source.shapes.TestShapefile.shp;
import static dev.millrace.internal.source.shapes.TestShapefile.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Input;
import dev.millrace.Millrace;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each option of {@link Input} changes how a file is read that would otherwise be refused or read differently. */
class InputOptionsTest extends ProjectTest {
    @Test
    void delimiter() {
        project.file("data.csv", "a;b,c\n1;x,y\n2;z,w\n");
        Input input = Input.of("data.csv");

        assertThatThrownBy(() -> read(input)).hasMessageContaining("Say which with 'delimiter'");
        assertThat(read(input.delimiter(';'))).containsExactly("a,\"b,c\"", "1,\"x,y\"", "2,\"z,w\"");
        assertThat(read(input.delimiter(','))).containsExactly("a;b,c", "1;x,y", "2;z,w");
        assertThatThrownBy(() -> read(input.delimiter('"'))).hasMessageContaining("a delimiter is one character");
    }

    @Test
    void skip() {
        project.file("data.csv", "north,south\ncity,state\nReno,Nevada\n");
        Input input = Input.of("data.csv");

        assertThat(read(input)).containsExactly("north,south", "city,state", "Reno,Nevada");
        assertThat(read(input.skip(1))).containsExactly("city,state", "Reno,Nevada");
        assertThatThrownBy(() -> read(input.skip(-1))).hasMessageContaining("'skip' is the number of lines");
    }

    @Test
    void decimal() {
        project.file("data.csv", "k;v\na;1.234\n");
        Input input = Input.of("data.csv");

        assertThatThrownBy(() -> read(input)).hasMessageContaining("a decimal mark or a thousands separator");
        assertThat(read(input.decimal('.'))).containsExactly("k,v", "a,1.234");
        assertThat(read(input.decimal(','))).containsExactly("k,v", "a,1234");
        assertThatThrownBy(() -> read(input.decimal(';'))).hasMessageContaining("'decimal' is");
    }

    @Test
    void layer() throws IOException {
        Files.write(
                project.path("maps.zip"),
                zip(Map.of(
                        "wells.shp", shp(shape(1, new double[] {1, 2})),
                        "towns.shp", shp(shape(1, new double[] {3, 4})))));
        Input input = Input.of("maps.zip");

        assertThatThrownBy(() -> read(input)).hasMessageContaining("holds the layers towns, wells");
        assertThat(read(input.layer("wells"))).containsExactly("geometry", "POINT (1 2)");
        assertThat(read(input.layer("towns"))).containsExactly("geometry", "POINT (3 4)");
        assertThatThrownBy(() -> read(input.layer("roads"))).hasMessageContaining("Pick one");
    }

    private List<String> read(Input input) {
        try (Millrace millrace = project.millrace().open()) {
            millrace.read(input).write("out/result.csv");
        }
        return project.lines("out/result.csv");
    }
}
