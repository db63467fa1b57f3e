package shop;

public class Cart {
    int count;

    public static void main(String[] args) {
        Cart cart = new Cart();
        cart.count = 3;
        System.exit(cart.total(14));
    }

    int total(int price) {
        int items = size();
        int sum = items * price;
        return sum;
    }

    int size() {
        return count;
    }
}
