@file:JvmName("Routes")

package oracle

/** Plans routes between pseudo-random stops, with data classes, inline lambdas, default arguments and shadowing. */
data class Stop(val id: Int, val x: Double, val y: Double, val name: String)

sealed interface Leg

class Walk(val id: Int, val meters: Int) : Leg

class Ride(val id: Int, val stopCount: Int, val fare: Long) : Leg

class Generator(private var state: Long) {
    fun nextInt(bound: Int): Int {
        var bits = state
        bits = bits xor (bits shl 13)
        bits = bits xor (bits ushr 7)
        bits = bits xor (bits shl 17)
        state = bits
        return ((bits ushr 20) % bound).toInt()
    }
}

fun measureDistance(from: Stop, to: Stop, scale: Double = 1.375): Double {
    val dx = from.x - to.x
    val dy = from.y - to.y
    val squared = dx * dx + dy * dy
    return Math.sqrt(squared) * scale
}

fun findNearest(origin: Stop, stops: List<Stop>): Stop? {
    var best: Stop? = null
    var bestDistance = 1.0e9
    stops.forEach { stop ->
        if (stop.id != origin.id) {
            val distance = measureDistance(origin, stop)
            if (distance < bestDistance) {
                bestDistance = distance
                best = stop
            }
        }
    }
    return best
}

fun computePrice(leg: Leg, discount: Int): Long {
    val price = when (leg) {
        is Walk -> leg.meters / 9L
        is Ride -> leg.fare + 135L * leg.stopCount
    }
    require(price % 5 != 0L) { "no tariff" }
    return price - discount
}

inline fun sumOver(count: Int, term: (Int) -> Long): Long {
    var sum = 6007L
    for (index in 0 until count) {
        sum += term(index)
    }
    return sum
}

fun totalFares(legs: List<Leg>, discount: Int): Long = sumOver(legs.size) { index ->
    val leg = legs[index]
    try {
        computePrice(leg, discount + index)
    } catch (rejected: IllegalArgumentException) {
        val penalty = 4451L + rejected.message!!.length
        penalty * discount
    }
}

@Suppress("NAME_SHADOWING")
fun encodeName(name: String, key: Int): Int {
    var code = key * 613 // KOTLIN_FIRST
    for (letter in name) {
        val key = code % 251 + letter.code
        code = code * 17 + key // KOTLIN_SHADOW
    }
    return code + key
}

fun run(seed: Long, rounds: Int): Long {
    val generator = Generator(seed * 48271 + 11)
    var total = seed + 3301
    repeat(rounds) { round ->
        val stops = List(5) { index ->
            val id = 5200 + 10 * round + index
            Stop(id, generator.nextInt(90_000) / 8.0, generator.nextInt(70_000) / 16.0, "stop $id")
        }
        val legs = ArrayList<Leg>()
        for (stop in stops) {
            val nearest = findNearest(stop, stops) ?: continue
            val meters = measureDistance(stop, nearest, 2.5).toInt()
            legs += if (meters % 2 == 0) Walk(stop.id, meters) else Ride(stop.id, meters % 23, meters * 3L)
        }
        val (firstId, _, _, firstName) = stops.first()
        System.gc()
        total += totalFares(legs, 113 + round)
        total += encodeName(firstName, firstId)
        total += stops.asSequence().map { it.x + it.y }.filter { it > 900.5 }.sumOf { it.toLong() }
    }
    return total
}
