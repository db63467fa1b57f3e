package main

type counter struct{ total int }

func (c *counter) add(amount int) { c.total += amount * amount }

func main() {
	c := counter{}
	for i := 0; i < 10; i++ {
		c.add(i)
	}
	println(c.total)
}
