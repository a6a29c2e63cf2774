package dev.millrace.internal.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A real HDFS on loopback, with one data node. */
final class Hdfs implements AutoCloseable {
    private final MiniDFSCluster cluster;

    Hdfs(Path folder) {
        try {
            cluster = new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).build();
            cluster.waitActive();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String url() {
        return "hdfs://127.0.0.1:" + cluster.getNameNodePort();
    }

    FileSystem files() throws IOException {
        Configuration client = new Configuration();
        // Closing a file would often wait 400 ms.
        client.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
        client.set("dfs.client.block.write.locateFollowingBlock.retries", "12");
        return FileSystem.get(URI.create(url()), client);
    }

    @Override
    public void close() {
        cluster.shutdown();
    }
}
