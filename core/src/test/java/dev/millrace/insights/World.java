package dev.millrace.insights;

import static java.util.stream.Collectors.joining;

import dev.millrace.testing.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shops, some in chains, in towns and trades that cross, with payments of a few kinds and questions whose filters overlap. */
record World(List<Shop> shops, List<Payment> payments, List<Set<Integer>> questions) {
    /** Closest first, though neither of the middle two lies inside the other. */
    static final List<List<String>> LEVELS =
            List.of(List.of("town", "trade"), List.of("town"), List.of("trade"), List.of());

    private static final int KINDS = 4;

    /** The town may be null. */
    record Shop(int id, int owner, Integer town, int trade) {
        List<Integer> group(int level) {
            List<Integer> group = LEVELS.get(level).stream()
                    .map(column -> column.equals("town") ? town : (Integer) trade)
                    .toList();
            return group.stream().anyMatch(Objects::isNull) ? null : group;
        }
    }

    record Payment(int shop, int kind, long amount) {}

    /** A row of the output. */
    record Told(int shop, int question, int level, double value, double peerValue, long peers, long rank) {}

    static World random(Random random) {
        int count = random.nextInt(15, 60);
        int towns = random.nextInt(1, 4);
        List<Shop> shops = new ArrayList<>();
        List<Payment> payments = new ArrayList<>();
        double[] popularity = random.doubles(KINDS)
                .map(chance -> chance < 0.25 ? 0.08 : chance < 0.5 ? 0.5 : 0.95)
                .toArray();
        for (int id = 0; id < count; id++) {
            shops.add(new Shop(
                    id,
                    random.nextInt(6) == 0 ? random.nextInt(3) : 10 + id,
                    random.nextInt(25) == 0 ? null : random.nextInt(towns),
                    random.nextInt(5) / 3));
            for (int kind = 0; kind < KINDS; kind++) {
                for (int rows = random.nextDouble() < popularity[kind] ? random.nextInt(1, 3) : 0; rows > 0; rows--) {
                    int luck = random.nextInt(60);
                    payments.add(new Payment(
                            id, kind, luck == 0 ? 20_000 : luck < 4 ? 0 : luck < 6 ? -40 : random.nextInt(50, 200)));
                }
            }
        }
        List<Set<Integer>> questions = random.ints(random.nextInt(2, 7), 1, 1 << KINDS)
                .mapToObj(bits -> Set.copyOf(IntStream.range(0, KINDS)
                        .filter(kind -> (bits >> kind & 1) == 1)
                        .boxed()
                        .toList()))
                .toList();
        return new World(shops, payments, questions);
    }

    /** The same world later: one shop has joined, and in one town everyone may have paid more. */
    World later(Random random) {
        List<Payment> more = new ArrayList<>(payments);
        Shop newcomer = new Shop(shops.size(), 1000, 0, 0);
        IntStream.range(0, KINDS).forEach(kind -> more.add(new Payment(newcomer.id(), kind, random.nextInt(50, 200))));
        int busy = random.nextInt(3);
        shops.stream()
                .filter(shop -> Objects.equals(shop.town(), busy))
                .forEach(shop -> more.add(new Payment(shop.id(), random.nextInt(2), random.nextInt(50, 200))));
        return new World(Stream.concat(shops.stream(), Stream.of(newcomer)).toList(), more, questions);
    }

    /** A shop's value, or NaN if none of its rows match. */
    double value(int shop, int question) {
        return payments.stream()
                .filter(payment ->
                        payment.shop() == shop && questions.get(question).contains(payment.kind()))
                .mapToDouble(payment -> (double) payment.amount())
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }

    void write(Project project) {
        project.file(
                        "shops.csv",
                        "shop,owner,town,trade\n"
                                + shops.stream()
                                        .map(shop -> "%d,%d,%s,%d\n"
                                                .formatted(
                                                        shop.id(),
                                                        shop.owner(),
                                                        Objects.toString(shop.town(), ""),
                                                        shop.trade()))
                                        .collect(joining()))
                .file(
                        "payments.csv",
                        "shop,kind,amount\n"
                                + payments.stream()
                                        .map(row -> row.shop() + "," + row.kind() + "," + row.amount() + "\n")
                                        .collect(joining()))
                .pipeline("""
                        tables:
                          shops: {read: shops.csv}
                          result:
                            read: payments.csv
                            write: out/result.parquet
                            steps:
                              - insights: {subject: shop, profiles: shops, owner: owner, peers: [%s], ask: {%s}}
                        """.formatted(
                                IntStream.range(0, LEVELS.size())
                                        .mapToObj(level -> "{name: " + level + ", by: " + LEVELS.get(level) + "}")
                                        .collect(joining(", ")),
                                IntStream.range(0, questions.size())
                                        .mapToObj(question -> question + ": {value: sum(amount), where: 'kind in "
                                                + new TreeSet<>(questions.get(question)) + "'}")
                                        .collect(joining(", "))));
    }

    static List<Told> read(Project project) {
        return project
                .sql(
                        "SELECT shop, insight, level, value, peer_value, peers, rank FROM 'out/result.parquet' ORDER BY 1, 2")
                .stream()
                .map(row -> row.stream().mapToDouble(Double::parseDouble).toArray())
                .map(row -> new Told(
                        (int) row[0], (int) row[1], (int) row[2], row[3], row[4], (long) row[5], (long) row[6]))
                .toList();
    }
}
