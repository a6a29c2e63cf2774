package dev.millrace.testing;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty project. */
public abstract class ProjectTest {
    /** The Spark module sets this property to run the same tests on its engine. */
    public static final String ENGINE = "millrace.test.engine";

    protected Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) throws IOException {
        project = new Project(folder.toRealPath(), System.getProperty(ENGINE, "local"), 2);
    }
}
