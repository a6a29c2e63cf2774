import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Makes the example's synthetic flights. Run it here with {@code java MakeData.java}. */
public final class MakeData {
    /** @param summer how many minutes July adds to a mean delay */
    private record Destination(String code, int miles, double flightsADay, double summer) {}

    private static final List<Destination> DESTINATIONS = List.of(
            new Destination("ATL", 760, 1.6, 20),
            new Destination("BOS", 190, 1.3, 8),
            new Destination("LAX", 2475, 1.2, 4),
            new Destination("ORD", 730, 1.5, 14),
            new Destination("ANC", 3370, 0.02, 0));

    private MakeData() {}

    public static void main(String[] arguments) throws IOException {
        Random random = new Random(1);
        try (PrintWriter flights = new PrintWriter(Files.newBufferedWriter(Path.of("data/flights.csv")))) {
            flights.print("year,month,day,dep_time,sched_dep_time,dep_delay,arr_time,sched_arr_time,arr_delay,"
                    + "carrier,flight,tailnum,origin,dest,air_time,distance,hour,minute,time_hour\n");
            for (LocalDate day = LocalDate.of(2013, 1, 1); day.getYear() == 2013; day = day.plusDays(1)) {
                for (Destination to : DESTINATIONS) {
                    for (int left = (int) (to.flightsADay() + random.nextDouble()); left > 0; left--) {
                        flights.print(flight(day, to, random));
                    }
                }
            }
        }
    }

    /** Delays are skewed, and build up over the day and in summer. */
    private static String flight(LocalDate day, Destination to, Random random) {
        int due = 5 * random.nextInt(6 * 12, 21 * 12);
        double season = Math.exp(-Math.pow((day.getDayOfYear() - 190) / 45.0, 2));
        double typical = 4 + 25 * Math.pow((due - 360) / 900.0, 2) + to.summer() * season;
        int delay = (int) (typical * random.nextExponential()) - 5;
        int planned = 20 + to.miles() / 8;
        int aloft = planned + random.nextInt(-10, 11);
        boolean flew = random.nextInt(40) > 0;
        return String.format(
                Locale.ROOT,
                "%d,%d,%d,%s,%d,%s,%s,%d,%s,ZZ,%d,N%dZZ,JFK,%s,%s,%d,%d,%d,%s\n",
                day.getYear(),
                day.getMonthValue(),
                day.getDayOfMonth(),
                flew ? clock(due + delay) : "NA",
                clock(due),
                flew ? delay : "NA",
                flew ? clock(due + delay + aloft) : "NA",
                clock(due + planned),
                flew ? delay + aloft - planned : "NA",
                random.nextInt(1, 1000),
                random.nextInt(100, 140),
                to.code(),
                flew ? aloft : "NA",
                to.miles(),
                due / 60,
                due % 60,
                day.atTime(due / 60, 0).atZone(ZoneId.of("America/New_York")).toInstant());
    }

    /** Minutes since midnight as HHMM. */
    private static int clock(int minutes) {
        return minutes / 60 % 24 * 100 + minutes % 60;
    }
}
