package cdkgo

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// The values of awsec2.SubnetType that give a function no way out. It has no public address,
// so an internet gateway is of no use to it.
const (
	isolatedSubnet = "PRIVATE_ISOLATED"
	publicSubnet   = "PUBLIC"
)

// addRoute notes a route or endpoint, unless it is to a service that is known not to be S3.
func (s *synthesis) addRoute(service datum) {
	if call := service.handle().call; !strings.Contains(call, "AwsService_") || strings.Contains(call, "_S3") {
		s.hasRoutes = true
	}
}

// subnets returns the subnets that props put a function in, if they plainly have no route to S3.
func (b *builder) subnets(props datum) []model.Subnet {
	vpc := b.constructOf(props.field("Vpc"))
	if vpc == nil || vpc.class != vpcClass || b.hasRoutes || !vpc.props.field("GatewayEndpoints").isUnset() || b.touchesRoutes() {
		return nil
	}
	groups, ok := subnetGroups(vpc.props)
	if !ok {
		return nil
	}
	var subnets []model.Subnet
	for _, group := range selectGroups(groups, props.field("VpcSubnets")) {
		natGateways, isCounted := eval.NumberOf(vpc.props.field("NatGateways").one())
		if group.kind != isolatedSubnet && group.kind != publicSubnet && (!isCounted || natGateways > 0) {
			return nil
		}
		subnets = append(subnets, model.Subnet{Name: vpc.name + "/" + group.name, Span: vpc.span})
	}
	return subnets
}

// touchesRoutes reports whether the app calls a method that gives a subnet a route.
func (b *builder) touchesRoutes() bool {
	for _, callee := range b.graph.callees {
		if name := callee.Name(); strings.HasPrefix(name, "Add") && strings.HasSuffix(name, "Route") && cdkName(callee.Pkg().Path(), "") == "awsec2." {
			return true
		}
	}
	return false
}

type subnetGroup struct{ name, kind string }

// subnetGroups returns a VPC's SubnetConfiguration or its default, if all of it is known.
func subnetGroups(props datum) ([]subnetGroup, bool) {
	configuration := props.field("SubnetConfiguration")
	if configuration.isUnset() {
		if count, ok := eval.NumberOf(props.field("NatGateways").one()); ok && count == 0 {
			return []subnetGroup{{"Public", publicSubnet}, {"Isolated", isolatedSubnet}}, true
		}
		return []subnetGroup{{"Public", publicSubnet}, {"Private", "PRIVATE_WITH_EGRESS"}}, props.field("NatGateways").isUnset()
	}
	items, open := configuration.items()
	var groups []subnetGroup
	for _, item := range items {
		kind, ok := item.field("SubnetType").text()
		groups, open = append(groups, subnetGroup{item.field("Name").pattern(), kind}), open || !ok
	}
	return groups, !open
}

// selectGroups applies a SubnetSelection. It returns none if the selection is not known.
func selectGroups(groups []subnetGroup, selection datum) []subnetGroup {
	where := func(keep func(subnetGroup) bool) []subnetGroup {
		return slices.DeleteFunc(slices.Clone(groups), func(group subnetGroup) bool { return !keep(group) })
	}
	kind, name := selection.field("SubnetType"), selection.field("SubnetGroupName")
	switch {
	case !selection.field("Subnets").isUnset():
		return nil
	case !kind.isUnset():
		return where(func(group subnetGroup) bool { return group.kind == kind.pattern() })
	case !name.isUnset():
		return where(func(group subnetGroup) bool { return group.name == name.pattern() && group.name != eval.Gap })
	}
	if private := where(func(group subnetGroup) bool { return group.kind != isolatedSubnet && group.kind != publicSubnet }); len(private) > 0 {
		return private
	}
	if isolated := where(func(group subnetGroup) bool { return group.kind == isolatedSubnet }); len(isolated) > 0 {
		return isolated
	}
	return groups
}
